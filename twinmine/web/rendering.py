"""A template as a response, with what the frame of every page needs."""

from functools import partial

from fastapi import Request
from fastapi.responses import HTMLResponse

from twinmine.web.templating import address, environment


def render(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    """`link(path, ...)` keeps the chosen languages, and `here(...)` keeps every parameter."""
    workbench, query = request.app.state.workbench, request.query_params
    asked = query.get("langs", "")
    frame = {
        "workbench": workbench,
        "language_pairs": list(workbench.catalogues()),
        "asked": asked,
        "path": request.url.path,
        "link": lambda path, *groups, **more: address(path, {"langs": asked}, *groups, **more),
        "here": partial(address, request.url.path, {name: query.getlist(name) for name in query}),
    }
    return HTMLResponse(environment.get_template(template).render(frame | context), status)
