"""A loopback server that stands in for the online services.

The catalogue is fictional and its replies are synthetic, in the shapes of the recorded ones.
"""

import gzip
import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes
    target: str
    started: float
    ended: float = 0.0


def reply(body=b"", status=200, **headers):
    if not isinstance(body, bytes | str):
        body = json.dumps(body)
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return status, body if isinstance(body, bytes) else body.encode(), named


class Site:
    """Answers a path that a pattern in `routes` matches, the newest pattern first, and else with 404."""

    def __init__(self):
        self.requests, self.routes, self.delay = [], [], 0
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, wbufsize, disable_nagle_algorithm = "HTTP/1.1", -1, True

            def do_GET(self):
                parts = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                form = body.decode() if "form" in self.headers.get("Content-Type", "") else ""
                query = dict(parse_qsl(parts.query) + parse_qsl(form))
                request = Request(
                    unquote(parts.path), query, dict(self.headers), body, self.path, time.monotonic()
                )
                site.requests.append(request)
                status, body, headers = site.answer(request)
                time.sleep(site.delay)
                request.ended = time.monotonic()
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def handle(self):
                with suppress(ConnectionError):
                    super().handle()

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        self._server = Server(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def on(self, pattern, *answers):
        """Each answer is a `reply`, a function of the request, or None to pass. The last one is repeated."""
        self.routes.insert(0, (pattern, list(answers)))

    def answer(self, request):
        for pattern, answers in self.routes:
            if re.search(pattern, request.path):
                given = answers.pop(0) if len(answers) > 1 else answers[0]
                if given := given(request) if callable(given) else given:
                    return given
        return reply("<html><title>404 Not Found</title></html>", 404)

    def asked(self, pattern):
        return [request for request in self.requests if re.search(pattern, request.path)]


def title(number):
    return f"Fictional survey of dwarf galaxies, part {number}"


def abstract(number):
    return f"The galaxy FIC {number} has a radius of {number}.1 kpc."


def finding(number):
    return f"The galaxy FIC {number} has a radius of {number}.5 kpc."


def doi(number):
    return f"10.5555/fic.{number}"


def day(number):
    return date(2020, 1, 1) + timedelta(number)


def latex(number):
    body = rf"\title{{{title(number)}}}\maketitle\section{{Results}} {finding(number)}"
    return gzip.compress(
        f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}".encode()
    )


def jats(number, body=True, front=""):
    text = f"<body><sec><title>Results</title><p>{finding(number)}</p></sec></body>" if body else ""
    return (
        f"<article><front><article-meta><title-group><article-title>{title(number)}</article-title>"
        f"</title-group>{front}<abstract><p>A survey.</p></abstract></article-meta></front>{text}</article>"
    )


def page(number):
    sections = f"<h2>Methods</h2><p>We looked.</p><h2>Results</h2><p>{finding(number)}</p>"
    return f"<html><body><article><h1>{title(number)}</h1>{sections}</article></body></html>"


def feed(entries, total):
    namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="urn:a" xmlns:opensearch="urn:o"'
    return f"<feed {namespaces}><opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"


class Services(Site):
    """Paper n is arXiv 2001.0000n, PMID n, PMCn and Wn. `numbers` is the order of relevance."""

    def __init__(self, numbers=(1, 2, 3)):
        super().__init__()
        self.numbers, self.retracted, self.in_pmc, self.links = list(numbers), set(), set(), {}
        self.on("^/api/query$", self._arxiv)
        self.on("^/src/", lambda request: reply(latex(int(re.search(r"\.(\d+)", request.path)[1]))))
        self.on("/esearch.fcgi$", self._esearch)
        self.on("/efetch.fcgi$", self._efetch)
        self.on(r"^/$|^/PMC\d+\.\d", self._bucket)
        self.on("/rest/search$", self._europepmc)
        self.on("^/works", self._openalex)
        self.on("/paper/", self._s2)

    def _matches(self, bounds, newest):
        digits = [re.sub(r"\D", "", bound or "")[:8] for bound in bounds or ("", "")]
        found = [n for n in self.numbers if digits[0] <= f"{day(n):%Y%m%d}" <= (digits[1] or "9")]
        return sorted(found, reverse=True) if newest else found

    def _arxiv(self, request):
        query = request.query
        if "id_list" in query:
            asked = re.findall(r"2001\.(\d+)(v\d)?", query["id_list"])
            found = shown = [(int(n), version or "v2") for n, version in asked if int(n) in self.numbers]
        else:
            bounds = re.findall(r"\d{12}", query["search_query"])
            found = [(n, "v2") for n in self._matches(bounds, query["sortBy"] == "submittedDate")]
            shown = found[int(query["start"]) :][: int(query["max_results"])]
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/2001.{n:05}{version}</id><title>{title(n)}</title>"
            f"<summary>{abstract(n)}</summary><published>{day(n)}</published><arxiv:doi>{doi(n)}</arxiv:doi>"
            f"<arxiv:comment>{'This paper has been withdrawn' if n in self.retracted else ''}</arxiv:comment>"
            "<author><name>Survey Team</name></author></entry>"
            for n, version in shown
        )
        return reply(feed(entries, len(found)))

    def _esearch(self, request):
        query = request.query
        found = self._matches((query.get("mindate"), query.get("maxdate")), query.get("sort") == "pub_date")
        if "[doi]" in query["term"]:
            found = [n for n in found if f'"{doi(n)}"' in query["term"]]
        ids = found[int(query.get("retstart", 0)) :][: int(query["retmax"])]
        return reply({"esearchresult": {"count": str(len(found)), "idlist": list(map(str, ids))}})

    def _efetch(self, request):
        if request.query["db"] == "pmc":
            return reply(f"<pmc-articleset>{jats(int(request.query['id']), body=False)}</pmc-articleset>")
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{n}</PMID><Article><ArticleTitle>{title(n)}</ArticleTitle>"
            f"<Abstract><AbstractText>{abstract(n)}</AbstractText></Abstract><PublicationTypeList>"
            f"<PublicationType>{'Retracted Publication' * (n in self.retracted)}</PublicationType>"
            "</PublicationTypeList></Article></MedlineCitation><PubmedData><ArticleIdList>"
            f'<ArticleId IdType="doi">{doi(n)}</ArticleId>'
            + (f'<ArticleId IdType="pmc">PMC{n}</ArticleId>' if n in self.in_pmc else "")
            + '</ArticleIdList><ReferenceList><Reference><ArticleIdList><ArticleId IdType="pmc">PMC99'
            "</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>"
            for n in sorted(map(int, request.query["id"].split(",")))
            if n in self.numbers
        )
        return reply(f"<PubmedArticleSet>{articles}</PubmedArticleSet>")

    def _bucket(self, request):
        n = int(re.search(r"PMC(\d+)", request.target)[1])
        if request.path == "/":
            folders = (f"<CommonPrefixes><Prefix>PMC{n}.{v}/</Prefix></CommonPrefixes>" for v in (1, 2))
            return reply(
                f"<ListBucketResult>{''.join(folders) if n in self.in_pmc else ''}</ListBucketResult>"
            )
        if request.path == f"/PMC{n}.2/PMC{n}.2.json":
            address = f"s3://pmc-oa-opendata/PMC{n}.2/PMC{n}.2.xml?md5=0"
            return reply({"license_code": "CC BY", "is_retracted": n in self.retracted, "xml_url": address})
        return reply(jats(n)) if request.path == f"/PMC{n}.2/PMC{n}.2.xml" else None

    def _europepmc(self, request):
        query = request.query
        found = self._matches(re.findall(r"\d{4}-\d\d-\d\d", query["query"]), "sort" in query)
        if "EXT_ID" in query["query"]:
            found = [n for n in found if f"EXT_ID:{n} " in query["query"]]
        start, size = int(query["cursorMark"].replace("*", "0")), int(query["pageSize"])
        results = [
            {
                "source": "MED",
                "id": str(n),
                "pmid": str(n),
                "doi": doi(n),
                "title": title(n),
                **({"pmcid": f"PMC{n}", "isOpenAccess": "Y"} if n in self.in_pmc else {}),
                "abstractText": abstract(n),
                "pubTypeList": {"pubType": ["Retracted Publication"] if n in self.retracted else []},
            }
            for n in found[start : start + size]
        ]
        following = str(start + len(results))
        return reply({"hitCount": len(found), "nextCursorMark": following, "resultList": {"result": results}})

    def _work(self, n):
        return {
            "id": f"https://openalex.org/W{n}",
            "doi": f"https://doi.org/{doi(n)}",
            "title": title(n),
            "abstract_inverted_index": {word: [at] for at, word in enumerate(abstract(n).split())},
            "is_retracted": n in self.retracted,
            "best_oa_location": {"pdf_url": self.links.get(n)},
            "has_content": {"pdf": True},
        }

    def _openalex(self, request):
        query = request.query
        if request.path != "/works":
            one = re.search(r"(\d+)$", request.path)
            return reply(self._work(int(one[1]))) if one and int(one[1]) in self.numbers else None
        bounds = dict(re.findall(r"(from|to)_publication_date:([\d-]+)", query.get("filter", "")))
        found = self._matches((bounds.get("from"), bounds.get("to")), "sort" in query)
        start = int(query["cursor"].replace("*", "0"))
        shown = found[start:][: int(query["per_page"])]
        meta = {"count": len(found), "next_cursor": str(start + len(shown)) if shown else None}
        return reply({"meta": meta, "results": list(map(self._work, shown))})

    def _s2(self, request):
        def paper(n):
            described = {"paperId": f"{n:040x}", "title": title(n), "abstract": abstract(n)}
            return described | {
                "externalIds": {"DOI": doi(n)},
                "openAccessPdf": {"url": self.links.get(n, "")},
            }

        query = request.query
        if request.path.endswith("/batch"):
            asked = (int(re.search(r"\d+$", name)[0]) for name in json.loads(request.body)["ids"])
            return reply([paper(n) if n in self.numbers else None for n in asked])
        found = self._matches(
            query.get("publicationDateOrYear", ":").split(":"), "Date" in query.get("sort", "")
        )
        start = int(query.get("offset", query.get("token", 0)))
        stop = start + int(query.get("limit", 1000))
        more = {"next": stop, "token": str(stop)} if stop < len(found) else {}
        return reply({"total": len(found), "data": list(map(paper, found[start:stop])), **more})
