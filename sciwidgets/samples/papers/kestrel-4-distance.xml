<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Astrophysics Reports</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Kestrel-4 lies behind the Kestrel group</article-title></title-group>
<pub-date><year>2023</year></pub-date>
<abstract>
<p>We resolve the red giant branch of the unusually large dwarf galaxy Kestrel-4 and find that it is not a member of the group in which it was discovered. It is an isolated, quiescent galaxy in the background.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>Introduction</title>
<p>The census of the Kestrel group [<xref ref-type="bibr" rid="r1">1</xref>] found one dwarf that is far too large for its luminosity. Its membership rested on surface brightness fluctuations, which are easily biased by unresolved star clusters. The tip of the red giant branch gives an independent test.</p>
</sec>
<sec>
<title>Observations</title>
<p>We obtained 16 orbits of space imaging in two bands and measured 2140 stars by fitting the point spread function. Artificial star tests give a 50% completeness limit of 28.6 mag.</p>
</sec>
<sec>
<title>Results</title>
<p>The tip of the red giant branch is detected at 27.41 ± 0.09 mag. Kestrel-4 lies at a distance of 19.6 ± 0.9 Mpc, well beyond the group. The effective radius of Kestrel-4 is 2.9 ± 0.2 kpc, which makes it an ultra-diffuse galaxy like those in the Marlin cluster [<xref ref-type="bibr" rid="r2">2</xref>].</p>
<p>We count eleven compact star clusters in the galaxy. Left unmasked in ground-based images, they would raise the fluctuation signal enough to explain the earlier result.</p>
</sec>
<sec>
<title>Conclusions</title>
<p>Quiescent dwarfs are rare outside groups and clusters. A radial velocity would show whether this one was thrown out of a more distant system.</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>A census of dwarf galaxies in the Kestrel group. Fictional Letters in Astronomy 12, 101.</mixed-citation></ref>
<ref id="r2"><label>2</label><mixed-citation>Ultra-diffuse galaxies in the Marlin cluster. Fictional Astrophysics Reports 4, 18.</mixed-citation></ref>
</ref-list>
</back>
</article>
