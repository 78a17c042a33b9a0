"""Each service's address and pace, as it publishes them."""

from sciwidgets.sources.online.service import Profile

ARXIV = Profile(
    name="arXiv",
    url="https://export.arxiv.org",
    url_variable="SCIWIDGETS_ARXIV_URL",
    interval=3,
    one_connection=True,
    throttling=(406, 429, 503),
)
PUBMED = Profile(
    name="PubMed",
    url="https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    url_variable="SCIWIDGETS_PUBMED_URL",
    interval=1 / 3,
    keyed_interval=1 / 10,
    key_variable="NCBI_API_KEY",
)
# An S3 bucket, which is there for bulk use.
PMC = Profile(
    name="PMC", url="https://pmc-oa-opendata.s3.amazonaws.com", url_variable="SCIWIDGETS_PMC_URL", interval=0
)
# It publishes no limit.
EUROPE_PMC = Profile(
    name="Europe PMC",
    url="https://www.ebi.ac.uk/europepmc/webservices/rest",
    url_variable="SCIWIDGETS_EUROPEPMC_URL",
    interval=1 / 10,
)
OPENALEX = Profile(
    name="OpenAlex",
    url="https://api.openalex.org",
    url_variable="SCIWIDGETS_OPENALEX_URL",
    interval=1 / 50,
    key_variable="OPENALEX_API_KEY",
    key_header="Authorization: Bearer {}",
)
OPENALEX_FILES = Profile(
    name="OpenAlex",
    url="https://content.openalex.org",
    url_variable=OPENALEX.url_variable,
    interval=OPENALEX.interval,
    key_variable=OPENALEX.key_variable,
    key_header=OPENALEX.key_header,
)
SEMANTIC_SCHOLAR = Profile(
    name="Semantic Scholar",
    url="https://api.semanticscholar.org/graph/v1",
    url_variable="SCIWIDGETS_S2_URL",
    interval=1,
    key_variable="S2_API_KEY",
    key_header="x-api-key: {}",
)
