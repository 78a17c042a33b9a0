<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Astrophysics Reports</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>A pair of dwarf galaxies in the Wren void</article-title></title-group>
<pub-date><year>2023</year></pub-date>
<abstract>
<p>We describe two blue dwarf galaxies near the centre of the Wren void. Both are extremely metal-poor, and they appear to be approaching each other for the first time.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>Introduction</title>
<p>Galaxies in voids evolve slowly and can keep nearly pristine gas to the present day. Pairs are of particular interest, because an encounter can set off the first strong burst of star formation, as in the Tern triplet [<xref ref-type="bibr" rid="r1">1</xref>].</p>
</sec>
<sec>
<title>Observations</title>
<p>We obtained long-slit spectra from 370 to 720 nm and broad-band images of both galaxies. Distances were estimated from the radial velocities with a model of the local flow.</p>
</sec>
<sec>
<title>Results</title>
<p>The distances of Wren 1 and Wren 2 are 27.3 ± 1.9 and 28.1 ± 2.0 Mpc, respectively. Wren 1 has an effective radius of 1.1 ± 0.1 kpc and a stellar mass of 3.6 × 10<sup>7</sup> M<sub>⊙</sub>. Its companion is smaller and is dominated by one young star cluster. Wren 2 has an effective radius of 520 ± 80 pc. Because the old population is not detected, the stellar mass of Wren 2 is less than 5 × 10<sup>6</sup> M<sub>⊙</sub>.</p>
<p>The oxygen abundances are 4% and 3% of the solar value, among the lowest known in star-forming galaxies.</p>
</sec>
<sec>
<title>Conclusions</title>
<p>The pair supports the view that voids delay the growth of small galaxies. Radio maps would reveal whether the two already exchange gas.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>The Tern triplet: three gas-rich dwarfs in a common envelope. Fictional Letters in Astronomy 13, 58.</mixed-citation></ref>
</ref-list>
</back>
</article>
