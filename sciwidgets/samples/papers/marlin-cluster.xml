<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Astrophysics Reports</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Ultra-diffuse galaxies in the Marlin cluster</article-title></title-group>
<pub-date><year>2021</year></pub-date>
<abstract>
<p>We report eight ultra-diffuse galaxies in the outskirts of the Marlin cluster. They are as large as giant spirals but hold a hundred times fewer stars. Globular cluster luminosity functions place seven of them in the cluster.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>Introduction</title>
<p>Ultra-diffuse galaxies may be failed giants or puffed-up dwarfs. The two pictures predict different numbers of globular clusters, so a sample with known distances can tell them apart. Groups hold few such galaxies [<xref ref-type="bibr" rid="r1">1</xref>], and we therefore searched a richer environment.</p>
</sec>
<sec>
<title>Methods</title>
<p>We imaged 3.2 deg<sup>2</sup> of the cluster for 5.5 h in the <italic>i</italic> band, with the sky subtraction described in [<xref ref-type="bibr" rid="r2">2</xref>]. Sizes were measured along the major axis. Distances were derived from the peak of each galaxy's globular cluster luminosity function.</p>
</sec>
<sec>
<title>Results</title>
<p>Table 1 gives the structure and stellar content of the sample. The number of globular clusters rises with stellar mass, and Marlin-DW1 has the richest system.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Ultra-diffuse galaxies in the Marlin cluster.</p></caption>
<table frame="hsides" rules="groups">
<thead>
<tr><th rowspan="2">Object</th><th colspan="2">Structure</th><th rowspan="2">Distance (Mpc)</th><th rowspan="2">Stellar mass (10<sup>8</sup> M<sub>⊙</sub>)</th><th rowspan="2"><italic>N</italic><sub>GC</sub></th></tr>
<tr><th><italic>R</italic><sub>e</sub> (kpc)</th><th>Sérsic <italic>n</italic></th></tr>
</thead>
<tbody>
<tr><td>Marlin-DW1</td><td>4.3 ± 0.3</td><td>0.9</td><td>41.5<sup>+2.8</sup><sub>−2.4</sub></td><td>3.9 ± 0.6</td><td>46</td></tr>
<tr><td>Marlin-DW2</td><td>3.2 ± 0.4</td><td>0.8</td><td>39.8<sup>+3.1</sup><sub>−2.6</sub></td><td>2.1 ± 0.3</td><td>27</td></tr>
<tr><td>Marlin-DW3</td><td>2.9 ± 0.2</td><td>1.1</td><td>43.0<sup>+3.5</sup><sub>−3.0</sub></td><td>2.6 ± 0.4</td><td>22</td></tr>
<tr><td>Marlin-DW4</td><td>2.4 ± 0.2</td><td>0.7</td><td>38.2<sup>+3.4</sup><sub>−2.9</sub></td><td>1.2 ± 0.2</td><td>15</td></tr>
<tr><td>Marlin-DW5</td><td>3.6 ± 0.5</td><td>0.6</td><td>44.6<sup>+4.2</sup><sub>−3.5</sub></td><td>n.d.<sup>a</sup></td><td>19</td></tr>
<tr><td>Marlin-DW6</td><td>1.9 ± 0.2</td><td>1.0</td><td>40.7<sup>+4.6</sup><sub>−3.8</sub></td><td>0.85 ± 0.16</td><td>11</td></tr>
<tr><td>Marlin-DW7</td><td>1.7 ± 0.2</td><td>0.9</td><td>36.9<sup>+5.0</sup><sub>−4.1</sub></td><td>0.52 ± 0.12</td><td>8</td></tr>
<tr><td>Marlin-DW8</td><td>2.1 ± 0.3</td><td>0.7</td><td>&gt; 30<sup>b</sup></td><td>0.44 ± 0.13</td><td>3</td></tr>
</tbody>
</table>
<table-wrap-foot>
<p><sup>a</sup> Not determined: the galaxy lies behind Galactic cirrus.</p>
<p><sup>b</sup> The peak of the luminosity function is not reached; size and mass assume cluster membership.</p>
</table-wrap-foot>
</table-wrap>
</sec>
<sec>
<title>Discussion</title>
<p>The globular cluster counts imply haloes typical of dwarfs for all but the largest galaxy. Spectroscopy and infrared imaging of the brightest members are under way.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>A census of dwarf galaxies in the Kestrel group. Fictional Letters in Astronomy 12, 101.</mixed-citation></ref>
<ref id="r2"><label>2</label><mixed-citation>Flat-fielding a wide-field camera for low surface brightness imaging. Fictional Astrophysics Reports 3, 2.</mixed-citation></ref>
</ref-list>
</back>
</article>
