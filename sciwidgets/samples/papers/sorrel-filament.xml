<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Astrophysics Reports</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Star-forming dwarfs along the Sorrel filament</article-title></title-group>
<pub-date><year>2022</year></pub-date>
<abstract>
<p>We measure sizes and stellar masses for six star-forming dwarf galaxies along the Sorrel filament. At a given mass they are as large as dwarfs in groups, which suggests that filaments do little to change the structure of small galaxies.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>Introduction</title>
<p>Filaments are the environment between the field and the cluster. Whether dwarfs are transformed there, before they reach a cluster such as Marlin [<xref ref-type="bibr" rid="r1">1</xref>], is still debated.</p>
</sec>
<sec>
<title>Sample and methods</title>
<p>We selected every galaxy in the filament with a measured rotation curve and an absolute magnitude fainter than −17. Distances follow from the baryonic Tully–Fisher relation. Stellar masses were fitted to photometry in five bands.</p>
</sec>
<sec>
<title>Results</title>
<p>The sample is presented in Table 1. The sizes agree with those of the dwarfs in the Kestrel group [<xref ref-type="bibr" rid="r2">2</xref>] over the masses that the two samples share.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Dwarf galaxies in the Sorrel filament.</p></caption>
<table frame="hsides" rules="groups">
<thead>
<tr><th>Galaxy</th><th><italic>D</italic> [Mpc]</th><th><italic>R</italic><sub>e</sub> [kpc]</th><th>log <italic>M</italic><sub>*</sub> [M<sub>⊙</sub>]</th><th><italic>V</italic><sub>rot</sub> [km s<sup>−1</sup>]</th></tr>
</thead>
<tbody>
<tr><td>Sorrel 12</td><td>17.2 ± 1.5</td><td>1.48 ± 0.13</td><td>8.21 ± 0.10</td><td>58</td></tr>
<tr><td>Sorrel 19</td><td>20.5 ± 1.8</td><td>0.87 ± 0.09</td><td>7.46 ± 0.12</td><td>39</td></tr>
<tr><td>Sorrel 23</td><td>23.9 ± 2.1</td><td>2.05 ± 0.19</td><td>8.64 ± 0.09</td><td>71</td></tr>
<tr><td>Sorrel 31</td><td>22–29<sup>a</sup></td><td>1.10 ± 0.17</td><td>7.83 ± 0.16</td><td>—</td></tr>
<tr><td>Sorrel 40</td><td>30.4 ± 2.7</td><td>1.33 ± 0.14</td><td>7.98 ± 0.11</td><td>52</td></tr>
<tr><td>Sorrel 47</td><td>33.0 ± 3.1</td><td>0.76 ± 0.10</td><td>7.19 ± 0.14</td><td>33</td></tr>
</tbody>
</table>
<table-wrap-foot>
<p><sup>a</sup> Seen nearly face-on; the range covers the allowed inclinations.</p>
</table-wrap-foot>
</table-wrap>
</sec>
<sec>
<title>Conclusions</title>
<p>We find no sign that the filament has changed its dwarfs. Any transformation must happen later, on arrival in the cluster.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>Ultra-diffuse galaxies in the Marlin cluster. Fictional Astrophysics Reports 4, 18.</mixed-citation></ref>
<ref id="r2"><label>2</label><mixed-citation>A census of dwarf galaxies in the Kestrel group. Fictional Letters in Astronomy 12, 101.</mixed-citation></ref>
</ref-list>
</back>
</article>
