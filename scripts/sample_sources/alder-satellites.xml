<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en" specific-use="one-column">
<front>
<journal-meta><journal-title-group><journal-title>Journal of Fictional Galaxies</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Structural parameters of the Alder satellites</article-title></title-group>
<abstract>
<p>We derive homogeneous structural parameters for the seven known satellites of the nearby spiral galaxy Alder from resolved-star photometry that reaches below the horizontal branch. The satellites span more than two orders of magnitude in stellar mass. The two closest to their host are the most elongated, which suggests tidal stirring.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>1. Introduction</title>
<p>The satellites of Alder were discovered one at a time, with different instruments, and their published sizes rest on different assumptions. That makes it hard to compare the system with those of more distant hosts such as the Kestrel group [<xref ref-type="bibr" rid="r1">1</xref>]. Here we analyse all of them in the same way.</p>
</sec>
<sec>
<title>2. Data and method</title>
<p>Each satellite was imaged for two orbits in two broad bands. We selected red giants in the colour–magnitude diagram and fitted their positions with an elliptical exponential profile plus a uniform background. Posterior distributions were sampled with 64 walkers and 5000 steps; we quote medians with the 16th and 84th percentiles.</p>
<p>Distances come from the mean magnitude of the horizontal branch. Stellar masses assume a mass-to-light ratio of 1.6 in solar units.</p>
</sec>
<sec>
<title>3. Results</title>
<p>The half-light radii, heliocentric distances and stellar masses are given in Table 1. No satellite shows a significant excess of stars beyond the fitted profile.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Structural parameters of the Alder satellites.</p></caption>
<table frame="void" rules="none">
<thead>
<tr><th>Name</th><th><italic>r</italic><sub>h</sub> (pc)</th><th>Ellipticity</th><th>Distance (kpc)</th><th>log(<italic>M</italic><sub>*</sub>/M<sub>⊙</sub>)</th></tr>
</thead>
<tbody>
<tr><td>Alder I</td><td>612<sup>+31</sup><sub>−28</sub></td><td>0.22</td><td>1840 ± 60</td><td>6.92 ± 0.08</td></tr>
<tr><td>Alder II</td><td>455<sup>+26</sup><sub>−22</sub></td><td>0.48</td><td>1790 ± 70</td><td>6.51 ± 0.09</td></tr>
<tr><td>Alder III</td><td>338<sup>+24</sup><sub>−19</sub></td><td>0.15</td><td>1960 ± 80</td><td>6.10 ± 0.10</td></tr>
<tr><td>Alder IV</td><td>270<sup>+25</sup><sub>−21</sub></td><td>0.53</td><td>1810 ± 70</td><td>5.74 ± 0.11</td></tr>
<tr><td>Alder V</td><td>196<sup>+22</sup><sub>−17</sub></td><td>0.31</td><td>2120 ± 90</td><td>5.38 ± 0.13</td></tr>
<tr><td>Alder VI</td><td>142<sup>+20</sup><sub>−16</sub></td><td>0.19</td><td>1650 ± 90</td><td>5.02 ± 0.15</td></tr>
<tr><td>Alder VII</td><td>88<sup>+19</sup><sub>−14</sub></td><td>0.27</td><td>2050 ± 120</td><td>4.61 ± 0.20</td></tr>
</tbody>
</table>
</table-wrap>
<p>Alder II and Alder IV are markedly flatter than the rest, and the major axes of both point towards the host. Proper motions are needed to tell whether they have recently passed pericentre.</p>
</sec>
<sec>
<title>4. Summary</title>
<p>A uniform analysis removes most of the scatter in the size–mass relation of the Alder system. The catalogue is a local anchor for surveys that see such galaxies only in integrated light [<xref ref-type="bibr" rid="r2">2</xref>].</p>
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
