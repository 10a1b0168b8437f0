"""Run axe-core on a page."""

from axe_playwright_python.sync_playwright import Axe

# The only rules whose result depends on the colour scheme.
COLOR_RULES = ["color-contrast", "link-in-text-block"]

IS_THEME_APPLIED_SCRIPT = """mode => document.documentElement.dataset.theme === mode
    && document.getAnimations().every(animation => animation.playState !== 'running')"""
RUN_AXE_SCRIPT = """async options => (await axe.run(options)).violations
    .filter(({impact}) => ['serious', 'critical'].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(
        node => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`))"""


def find_accessibility_violations(page, mode, rules=None):
    """Return the serious and critical violations in "light" or "dark" mode, as strings."""
    page.emulate_media(color_scheme=mode)
    page.wait_for_function(IS_THEME_APPLIED_SCRIPT, arg=mode)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    # Preloading fetches the style sheets again, which file:// forbids.
    options = {"resultTypes": ["violations"], "preload": False}
    # The `region` rule visits every node, and its impact is only moderate.
    options |= {"runOnly": rules} if rules else {"rules": {"region": {"enabled": False}}}
    return page.evaluate(RUN_AXE_SCRIPT, options)
