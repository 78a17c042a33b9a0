<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en" specific-use="two-column">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Letters in Astronomy</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>The Tern triplet: three gas-rich dwarfs in a common envelope</article-title></title-group>
<abstract>
<p>Radio observations show that the dwarf irregular galaxies Tern A, Tern B and Tern C share one envelope of neutral hydrogen. We combine the radio data with optical imaging and find that the triplet is probably bound, and will merge within a few billion years.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>1. Introduction</title>
<p>Groups made only of dwarfs are predicted to be common, yet few are known. They show how small galaxies interact when no massive host strips their gas, as happens to the satellites of spirals [<xref ref-type="bibr" rid="r1">1</xref>]. The Tern triplet was first noticed as a single broad line in a blind radio survey.</p>
</sec>
<sec>
<title>2. Observations</title>
<p>We observed the triplet for 18 h at 1.4 GHz with a channel width of 2.6 km s<sup>−1</sup>. The optical images were taken in 0.8 arcsec seeing and resolve the brightest red giants, from which we measure the distance of each member.</p>
</sec>
<sec>
<title>3. Results</title>
<p>The three galaxies are joined by a bridge of gas with a smooth velocity gradient. Their properties are compared in Table 1. Each is forming stars, most actively on the side that faces the bridge.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Properties of the members of the Tern triplet.</p></caption>
<table frame="hsides" rules="groups">
<thead>
<tr><th>Parameter</th><th>Tern A</th><th>Tern B</th><th>Tern C</th></tr>
</thead>
<tbody>
<tr><td>Velocity (km s<sup>−1</sup>)</td><td>512</td><td>547</td><td>489</td></tr>
<tr><td>Distance (Mpc)</td><td>6.4 ± 0.3</td><td>6.7 ± 0.4</td><td>6.1 ± 0.4</td></tr>
<tr><td>Half-light radius (pc)</td><td>980 ± 60</td><td>640 ± 50</td><td>410 ± 40</td></tr>
<tr><td>Axis ratio</td><td>0.61</td><td>0.74</td><td>0.82</td></tr>
<tr><td>Stellar mass (10<sup>6</sup> M<sub>⊙</sub>)</td><td>58 ± 9</td><td>17 ± 3</td><td>4.9 ± 1.1</td></tr>
</tbody>
</table>
</table-wrap>
<p>The velocity differences are smaller than the escape speed of the system for any plausible halo. We see no stellar stream along the bridge, so the encounter has so far disturbed only the gas.</p>
</sec>
<sec>
<title>4. Conclusions</title>
<p>The Tern triplet is a dwarf group caught before its first merger. Deeper radio maps would show whether fainter members hide in its envelope.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>Structural parameters of the Alder satellites. Journal of Fictional Galaxies 7, 33.</mixed-citation></ref>
</ref-list>
</back>
</article>
