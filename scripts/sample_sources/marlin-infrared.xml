<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en" specific-use="one-column">
<front>
<journal-meta><journal-title-group><journal-title>Journal of Fictional Galaxies</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Near-infrared imaging of three diffuse galaxies in the Marlin cluster</article-title></title-group>
<abstract>
<p>We present near-infrared imaging of three ultra-diffuse galaxies in the Marlin cluster. The new sizes and stellar masses are insensitive to dust and to recent star formation. They agree with the optical values where those exist, and give the first mass for a galaxy that lies behind Galactic cirrus.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>1. Introduction</title>
<p>Optical colours are an uncertain guide to the mass of a faint galaxy, because age, metallicity and foreground dust all redden its light. Near-infrared light traces the old stars directly. We chose three targets from the optical catalogue of the cluster [<xref ref-type="bibr" rid="r1">1</xref>].</p>
</sec>
<sec>
<title>2. Observations</title>
<p>The galaxies were observed at 3.6 µm for 90 min each. We masked point sources, subtracted a plane fitted to the surrounding sky, and measured curves of growth in elliptical apertures.</p>
</sec>
<sec>
<title>3. Results</title>
<p>Our measurements are listed in Table 1. The infrared and optical sizes agree within their errors, so none of the galaxies has a strong colour gradient.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Near-infrared measurements.</p></caption>
<table frame="box" rules="all">
<thead>
<tr><th>Galaxy</th><th>Flux density (µJy)</th><th>Effective radius (kpc)</th><th>Stellar mass (M<sub>⊙</sub>)</th></tr>
</thead>
<tbody>
<tr><td>Marlin DW 1</td><td>162 ± 11</td><td>4.1 ± 0.4</td><td>(4.2 ± 0.5) × 10<sup>8</sup></td></tr>
<tr><td>Marlin DW 2</td><td>94 ± 9</td><td>3.4 ± 0.3</td><td>(2.3 ± 0.3) × 10<sup>8</sup></td></tr>
<tr><td>Marlin DW 5</td><td>57 ± 8</td><td>3.5 ± 0.4</td><td>(1.7 ± 0.3) × 10<sup>8</sup></td></tr>
</tbody>
</table>
</table-wrap>
</sec>
<sec>
<title>4. Conclusions</title>
<p>Optical stellar masses of ultra-diffuse galaxies appear to be reliable to about 15%. Behind cirrus, infrared imaging recovers what optical data cannot.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>Ultra-diffuse galaxies in the Marlin cluster. Fictional Astrophysics Reports 4, 18.</mixed-citation></ref>
</ref-list>
</back>
</article>
