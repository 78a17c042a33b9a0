<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en" specific-use="two-column">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Letters in Astronomy</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>A census of dwarf galaxies in the Kestrel group</article-title></title-group>
<abstract>
<p>We present deep <italic>g</italic>- and <italic>r</italic>-band imaging of 14 deg<sup>2</sup> around the Kestrel group and report ten dwarf galaxies, six of them new. We measure their sizes from Sérsic fits and their distances from surface brightness fluctuations. The dwarfs follow the size–mass relation of other nearby groups, with one outlier that is twice as large as expected for its luminosity.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>1. Introduction</title>
<p>The number of faint satellites around a massive galaxy is a sensitive test of how star formation proceeds in small dark matter haloes. Complete samples exist for only a handful of hosts [<xref ref-type="bibr" rid="r1">1</xref>], and the scatter from one host to the next is poorly known.</p>
<p>The Kestrel group is well suited to such a census. It lies far from the Galactic plane, has little foreground cirrus, and is compact enough to be covered in a few nights with a wide-field camera.</p>
</sec>
<sec>
<title>2. Observations</title>
<p>We observed the group on six dark nights with a 2.5 m telescope. Each field received 3600 s in each band, split into twelve dithered exposures. The median seeing was 0.9 arcsec. Frames were flat-fielded with night-sky flats [<xref ref-type="bibr" rid="r2">2</xref>] and stacked with a clipped mean.</p>
<p>Candidates were selected from smoothed images and inspected by eye. Tests with artificial galaxies show that the search is 90% complete down to a central surface brightness of 27.5 mag arcsec<sup>−2</sup>.</p>
</sec>
<sec>
<title>3. Results</title>
<p>We fitted a single Sérsic profile to each candidate after masking foreground stars. Stellar masses follow from the <italic>r</italic>-band luminosity and the <italic>g</italic> − <italic>r</italic> colour. Table 1 lists the results. The quoted errors include the uncertainty in the sky level, which dominates for the faintest objects.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Properties of the dwarf galaxies in the Kestrel group.</p></caption>
<table frame="hsides" rules="groups">
<thead>
<tr><th>Galaxy</th><th><italic>m</italic><sub>r</sub></th><th><italic>R</italic><sub>e</sub></th><th><italic>D</italic></th><th><italic>M</italic><sub>*</sub></th></tr>
<tr><th></th><th>(mag)</th><th>(kpc)</th><th>(Mpc)</th><th>(10<sup>7</sup> M<sub>⊙</sub>)</th></tr>
</thead>
<tbody>
<tr><td>Kestrel 1</td><td>14.6</td><td>1.62 ± 0.11</td><td>11.8 ± 0.7</td><td>21.4 ± 3.9</td></tr>
<tr><td>Kestrel 2</td><td>15.3</td><td>1.21 ± 0.09</td><td>12.6 ± 0.8</td><td>12.0 ± 2.3</td></tr>
<tr><td>Kestrel 3</td><td>16.1</td><td>0.94 ± 0.08</td><td>11.2 ± 0.9</td><td>4.7 ± 0.9</td></tr>
<tr><td>Kestrel 4</td><td>16.4</td><td>1.85 ± 0.16</td><td>12.4 ± 0.8</td><td>3.8 ± 0.8</td></tr>
<tr><td>Kestrel 5</td><td>16.9</td><td>0.71 ± 0.07</td><td>13.1 ± 1.1</td><td>2.6 ± 0.6</td></tr>
<tr><td>Kestrel 6</td><td>17.5</td><td>0.58 ± 0.06</td><td>12.0 ± 1.0</td><td>1.3 ± 0.3</td></tr>
<tr><td>Kestrel 7</td><td>17.8</td><td>0.66 ± 0.08</td><td>10.7 ± 1.2</td><td>0.82 ± 0.21</td></tr>
<tr><td>Kestrel 8</td><td>18.4</td><td>0.43 ± 0.05</td><td>13.5 ± 1.4</td><td>0.64 ± 0.17</td></tr>
<tr><td>Kestrel 9</td><td>19.0</td><td>0.37 ± 0.06</td><td>…</td><td>0.31 ± 0.10</td></tr>
<tr><td>Kestrel 10</td><td>19.7</td><td>0.29 ± 0.07</td><td>11.5 ± 1.8</td><td>&lt; 0.2<sup>a</sup></td></tr>
</tbody>
</table>
<table-wrap-foot>
<p><sup>a</sup> A bright star prevents a colour measurement, so the mass is an upper limit.</p>
<p>Note. The fluctuation signal of Kestrel 9 is too weak to measure; its size and mass assume group membership.</p>
</table-wrap-foot>
</table-wrap>
<p>All but one of the galaxies are red and smooth, with no sign of recent star formation. Kestrel 4 stands out for its size. Its outer isophotes are regular, and we find no tidal tails down to our detection limit.</p>
</sec>
<sec>
<title>4. Conclusions</title>
<p>The Kestrel group has about as many satellites as other hosts of its luminosity. Resolved-star photometry would confirm the membership of the faintest candidates and test the nature of the outlier.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>Structural parameters of the Alder satellites. Journal of Fictional Galaxies 7, 33.</mixed-citation></ref>
<ref id="r2"><label>2</label><mixed-citation>Flat-fielding a wide-field camera for low surface brightness imaging. Fictional Astrophysics Reports 3, 2.</mixed-citation></ref>
</ref-list>
</back>
</article>
