"""A model server that costs next to no CPU. It prints its port and runs until its input closes.

The path chooses the behaviour: /instant/v1, /lognormal/v1 or /journal/v1. GET /counts gives the calls and
prompt characters since it was last asked.
"""

import asyncio
import json
import re
import sys
from collections import Counter

from benchmarks import engine_papers

_NUMBER = re.compile(r"UDG (\d+)-")
# A line of a composition table, with or without pipes: perhaps a row number, a name, and figures.
_ROW = re.compile(r"^[|\d. ]*([^\W\d][^|\s]{4,}(?: [a-z]+)?)[ |][^a-z\n]*?(\d+\.\d+)[^a-z\n]*$", re.MULTILINE)
counts = Counter()


def answer(path, request):
    """The seconds to wait and the reply."""
    prompt = "\n".join(message["content"] for message in request["messages"])
    counts.update(calls=1, characters=len(prompt))
    delay = 0
    if path.startswith("/journal"):
        items = [{"compound": name, "share": share} for name, share in dict(_ROW.findall(prompt)).items()]
    else:
        number = int(_NUMBER.search(prompt)[1])
        items = engine_papers.items(number)
        delay = engine_papers.delay(number) if path.startswith("/lognormal") else 0
    content = json.dumps({"items": items}, ensure_ascii=False)
    usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(content) // 4}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
    return delay, {"choices": [choice], "usage": {**usage, "total_tokens": sum(usage.values())}}


async def serve(reader, writer):
    try:
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
            if head.startswith("get"):
                reply = dict(counts)
                counts.clear()
            else:
                body = await reader.readexactly(int(re.search(r"content-length: *(\d+)", head)[1]))
                delay, reply = answer(head.split()[1], json.loads(body))
                if delay:
                    await asyncio.sleep(delay)
            data = json.dumps(reply).encode()
            header = (
                f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
            )
            writer.write(header.encode() + data)
    except asyncio.IncompleteReadError, ConnectionError:
        pass
    finally:
        writer.close()


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0, backlog=256)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main())
