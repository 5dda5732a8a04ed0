"""What `gbdt-lab` adds to Streamlit's own server."""

import socket

from playwright.sync_api import expect

from tests.browser.driver import GBDT_LAB, App, server

# The two things that Streamlit's script needs as it loads, and that Safari 16.5 lacks.
AS_OLD_SAFARI = """
    delete Iterator.prototype.toArray;
    delete RegExp.prototype.unicodeSets;
    const refuseV = ([, flags]) => { if (flags?.includes('v')) throw new SyntaxError('Invalid flags'); };
    RegExp = new Proxy(RegExp, {
        apply: (original, _, given) => (refuseV(given), original(...given)),
        construct: (original, given, kind) => (refuseV(given), Reflect.construct(original, given, kind)),
    });
"""


def test_the_app_loads_without_what_safari_16_5_lacks(browser, url):
    context = browser.new_context()
    context.add_init_script(AS_OLD_SAFARI)
    app = App(browser, f"{url}/data", tab=context.new_page())
    app.edit_cell(0, 1, "13")
    app.page.reload()
    expect(app.cell(0, 1)).to_have_text("13")


def test_the_command_opens_a_browser_at_its_own_address(browser):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # The stand-in for a browser only tells this test which address it was given.
        here = listener.getsockname()
        send = f"import socket, sys; socket.create_connection({here}).send(sys.argv[1].encode())"
        environment = {"STREAMLIT_SERVER_HEADLESS": "false", "BROWSER": f'{GBDT_LAB[0]} -c "{send}" %s'}
        listener.settimeout(60)
        with server(GBDT_LAB, environment=environment) as started, listener.accept()[0] as call:
            assert call.recv(100).decode() == f"{started.url}/"
