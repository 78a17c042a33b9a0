<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en" specific-use="two-column">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Letters in Astronomy</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Discovery of Juniper 1, an isolated ultra-faint dwarf galaxy</article-title></title-group>
<abstract>
<p>We report the discovery of Juniper 1, a faint galaxy that resolves into old, metal-poor stars. It has no massive neighbour and no detectable gas. Its star formation was most likely ended by reionization rather than by its environment.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>1. Introduction</title>
<p>Nearly all known ultra-faint dwarfs orbit a large galaxy [<xref ref-type="bibr" rid="r1">1</xref>], so it is hard to say whether they stopped forming stars because of their host or because the early Universe heated their gas. An isolated example would settle the question.</p>
<p>We have been searching archival wide-field images for partly resolved smudges. The most promising candidate was followed up with an 8 m telescope.</p>
</sec>
<sec>
<title>2. Observations</title>
<p>We took 2700 s of imaging in each of the <italic>g</italic> and <italic>i</italic> bands in 0.6 arcsec seeing. The colour–magnitude diagram shows a narrow red giant branch and no blue stars. A radio spectrum with a noise of 1.1 mJy shows no line emission. We used artificial stars to correct the counts for crowding, which matters only in the innermost 10 arcsec.</p>
</sec>
<sec>
<title>3. Properties</title>
<p>From the tip of the red giant branch, the distance of Juniper 1 is 3.4<sup>+0.3</sup><sub>−0.2</sub> Mpc. An exponential fit to the star counts shows that Juniper 1 has a half-light radius of 240 ± 30 pc and a stellar mass of (3.1 ± 0.8) × 10<sup>5</sup> M<sub>⊙</sub>.</p>
<p>The giant branch is well matched by an isochrone with an age of 12 Gyr. The galaxy is round, and its profile shows no break that would point to a past encounter.</p>
</sec>
<sec>
<title>4. Discussion</title>
<p>The galaxy is too far from any known host to have passed through its halo. Its old stars and lack of gas are what reionization is expected to leave behind. If it is typical, the full survey should hold several more.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>Structural parameters of the Alder satellites. Journal of Fictional Galaxies 7, 33.</mixed-citation></ref>
</ref-list>
</back>
</article>
