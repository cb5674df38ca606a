"""Send a page's forms as a browser without scripts would."""

from html.parser import HTMLParser


class Forms(HTMLParser):
    """For each button, by its text: where it posts, and what."""

    def __init__(self, response):
        super().__init__()
        self._address = response.request.url
        self._forms, self._buttons = {}, []
        self._form = self._reading = self._select = None
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self._form = {"action": given.get("action", self._address), "fields": {}}
            self._forms[given.get("id")] = self._form
        form = self._forms[given["form"]] if "form" in given else self._form
        if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            form["fields"][given["name"]] = given.get("value", "on" if "checked" in given else "")
        elif tag == "textarea":
            form["fields"][given["name"]] = ""
            self._reading = (form["fields"], given["name"])
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and ("selected" in given or self._select not in form["fields"]):
            form["fields"][self._select] = given["value"]
        elif tag == "button":
            self._buttons.append(given | {"form": form, "text": ""})
            self._reading = (self._buttons[-1], "text")

    def handle_data(self, data):
        if self._reading:
            holder, key = self._reading
            holder[key] += data

    def handle_endtag(self, tag):
        if tag in ("textarea", "button"):
            self._reading = None

    @property
    def labels(self):
        return [each["text"] for each in self._buttons]

    def of(self, label, **typed):
        button = next(each for each in self._buttons if each["text"].startswith(label))
        own = {button["name"]: button["value"]} if "name" in button else {}
        form = button["form"]
        return button.get("formaction", form["action"]), form["fields"] | own | typed


def press(client, page, label, headers=None, **typed):
    """The page that the press leads to."""
    address, fields = Forms(page).of(label, **typed)
    return client.post(address, data=fields, headers=headers, follow_redirects=True)
