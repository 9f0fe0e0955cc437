"""The deployment page's nginx, with TLS and a path prefix, in front of two servers on one PostgreSQL."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Workbench
from tests.classroom.people import KEY, classroom

DEPLOYMENT = Path(__file__).parents[2] / "docs" / "deployment.md"
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


@contextmanager
def nginx(folder, port, servers):
    certify = "openssl req -x509 -newkey rsa -nodes -subj /CN=test -out neurode.crt -keyout neurode.key"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", DEPLOYMENT.read_text(encoding="utf-8"), re.S)[1]
    site = site.replace("443", f"127.0.0.1:{port}").replace("/etc/ssl", str(folder))
    both = " ".join(f"server 127.0.0.1:{each.server.port};" for each in servers)
    scratch = " ".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f" http {{ {scratch} upstream both {{ {both} }} {site.replace('127.0.0.1:8000', 'both')} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "pid").exists():
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.1)
            yield
        finally:
            process.kill()


@pytest.mark.skipif(not NGINX, reason="left out, for want of nginx")
def test_a_class_is_served_under_a_prefix_by_either_server(browser, new_database, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    public, database, strays = f"https://classroom.test:{port}/neurode", new_database("postgresql"), []

    def visit(address):
        page = browser.new_page(ignore_https_errors=True)
        page.on("request", lambda sent: sent.url.startswith(f"{public}/") or strays.append(sent.url))
        page.on("response", lambda reply: reply.status == 404 and strays.append(reply.url))
        page.goto(address)
        return Workbench(page)

    with (
        classroom(database, NEURODE_PUBLIC_URL=public) as one,
        classroom(database, NEURODE_PUBLIC_URL=public) as other,
        nginx(tmp_path, port, (one, other)),
    ):
        saved, _ = (each.do("POST", "/networks", each.do("GET", "/examples/xor")) for each in (one, other))
        teacher = visit(f"{public}/#teacher={KEY}")
        teacher.press("Open a room")
        student = visit(teacher.field("Link for students").input_value())
        teacher.page.keyboard.press("Escape")
        student.fill("Name", "Student 1")
        teacher.press("Step")
        student.expect_step(1)
        one.kill_server()
        teacher.press("Step")
        student.expect_step(2)
        linked, manual = visit(f"{public}/n/{saved['id']}"), visit(f"{public}/docs")
        expect(linked.page).to_have_title(re.compile("XOR"))
        expect(manual.page.get_by_text("Open a room")).to_be_visible()
        for bench in (teacher, student, linked, manual):
            bench.page.close()
    assert strays == []
