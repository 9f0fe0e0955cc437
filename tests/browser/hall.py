"""A teacher's laptop and students' phones, on plain HTTP under a name other than localhost."""

from playwright.sync_api import expect

from tests.classroom.people import KEY, Person, classroom

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True}


class Hall:
    def __init__(self, open_page, database_url, servers):
        self.open_page, self._url, self._servers = open_page, database_url, servers
        self.server = servers.enter_context(classroom(database_url))
        self.port = self.server.server.port
        self.server.do("POST", "/build/weights", {"network": {"cells": []}})  # waits for the kernels
        self.teacher = open_page(f"#teacher={KEY}", self.port)
        self.teacher.page.on("dialog", lambda dialog: dialog.accept())
        self.teacher.press("Open a room")
        self.link = self.teacher.field("Link for students").input_value()
        expect(self.teacher.page.locator("dialog .room-code")).not_to_be_empty()
        self.code = self.teacher.page.locator("dialog .room-code").text_content()
        self.teacher.page.keyboard.press("Escape")
        self.host = Person(self.server.api, KEY, self.link.partition("=")[2])

    def restart(self):
        self.server = self._servers.enter_context(classroom(self._url, "--port", str(self.port)))

    def scan(self, **options):
        return self.open_page(f"#{self.link.partition('#')[2]}", self.port, **(options or PHONE))

    def join(self, name, by_code=False):
        phone = self.open_page("", self.port, **PHONE) if by_code else self.scan()
        if by_code:
            phone.press("Join the class")
            phone.field("Code").fill(self.code.lower())
        phone.fill("Name", name)
        expect(bar(phone)).to_contain_text(name)
        return phone


def bar(bench):
    return bench.page.locator(".room-state")


def predict(phone, text):
    expect(phone.page.locator(".question input")).to_be_in_viewport()
    phone.page.locator(".question input").fill(text)
    phone.press("Send")
