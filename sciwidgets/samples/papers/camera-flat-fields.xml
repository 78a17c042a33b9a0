<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article" dtd-version="1.3" xml:lang="en">
<front>
<journal-meta><journal-title-group><journal-title>Fictional Astrophysics Reports</journal-title></journal-title-group></journal-meta>
<article-meta>
<title-group><article-title>Flat-fielding a wide-field camera for low surface brightness imaging</article-title></title-group>
<pub-date><year>2019</year></pub-date>
<abstract>
<p>Imaging of very faint, extended sources is limited by the flatness of the sky rather than by photon noise. We compare three ways of flat-fielding a mosaic camera and find that night-sky flats leave the smallest residuals.</p>
<p>This is a fictional sample paper: its objects, instruments and values are made up.</p>
</abstract>
</article-meta>
</front>
<body>
<sec>
<title>Introduction</title>
<p>Scattered light and uneven illumination imprint large-scale patterns on wide-field images. These patterns can hide a faint source or imitate one, so they must be removed to a small fraction of the sky level.</p>
</sec>
<sec>
<title>Method</title>
<p>The camera has 16 detectors with 15 µm pixels, cooled to 173 K. We built flats from dome, twilight and night-sky exposures, and measured the residual background in 400 empty apertures with a radius of 10 arcsec.</p>
</sec>
<sec>
<title>Results</title>
<p>Table 1 compares the methods. Night-sky flats are best, provided that the telescope is moved by more than the size of the largest source between exposures.</p>
<table-wrap id="t1">
<label>Table 1</label>
<caption><p>Residual background after flat-fielding.</p></caption>
<table frame="hsides" rules="groups">
<thead>
<tr><th>Flat</th><th>Frames</th><th>Exposure (s)</th><th>Residual (%)</th></tr>
</thead>
<tbody>
<tr><td>Dome</td><td>50</td><td>8</td><td>0.82 ± 0.06</td></tr>
<tr><td>Twilight</td><td>24</td><td>15</td><td>0.35 ± 0.04</td></tr>
<tr><td>Night sky</td><td>120</td><td>300</td><td>0.07 ± 0.01</td></tr>
</tbody>
</table>
</table-wrap>
</sec>
<sec>
<title>Conclusions</title>
<p>We recommend night-sky flats, rebuilt for each observing run, for surveys such as that of the Kestrel group [<xref ref-type="bibr" rid="r1">1</xref>].</p>
</sec>
</body>
<back>
<ref-list>
<title>References</title>
<ref id="r1"><label>1</label><mixed-citation>A census of dwarf galaxies in the Kestrel group. Fictional Letters in Astronomy 12, 101.</mixed-citation></ref>
</ref-list>
</back>
</article>
