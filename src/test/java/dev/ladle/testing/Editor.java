package dev.ladle.testing;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;

/**
 * The editor's page, worked by clicks and typing. Each action waits until the page has answered.
 */
public record Editor(Tab tab) {
  /** Starts a "job" or "pipeline" from the list. */
  public static Editor create(Tab tab, String kind, String name) {
    Page page = tab.open("/definitions");
    tab.link("New " + kind).click();
    page.getByLabel("Name").fill(name);
    tab.button("Create").click();
    return new Editor(tab).settle();
  }

  public static Editor open(Tab tab, String nameAndQuery) {
    tab.open("/edit/" + nameAndQuery);
    return new Editor(tab).settle();
  }

  public Editor settle() {
    tab.page().locator("#editor[aria-busy=false]").waitFor();
    return this;
  }

  /** Adds a step or task from the palette, and gives it an id. */
  public Editor add(String type, String id) {
    tab.page()
        .locator("#palette")
        .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(type).setExact(true))
        .click();
    settle().field("id").fill(id);
    field("id").press("Enter");
    return settle();
  }

  /** A field of the form, by its keys, such as "loop.from". */
  public Locator field(String name) {
    return tab.page().locator("[id='f-" + name + "']");
  }

  public Editor fill(String name, String value) {
    field(name).fill(value);
    return settle();
  }

  public Editor choose(String name, String value) {
    field(name).selectOption(value);
    return settle();
  }

  public Editor turnOn(String name) {
    field(name).check();
    return settle();
  }

  public Editor press(String button) {
    tab.button(button).first().click();
    return settle();
  }

  public Locator node(String id) {
    return tab.page().locator(".node[title^='" + id + ",']");
  }

  public Editor select(String id) {
    node(id).click();
    return settle();
  }

  /** Drags from one node's dot to another node. */
  public Editor connect(String from, String to) {
    node(from).locator(".node-port").dragTo(node(to));
    return settle();
  }

  /** Clicks the hop between two nodes, and then an item of its menu. */
  public Editor changeHop(String from, String to, String item) {
    tab.page().locator(".hop[title^='" + from + " → " + to + ":']").click();
    tab.page().locator("#hop-menu").getByText(item).click();
    return settle();
  }

  /** The text in the YAML pane. */
  public String yaml() {
    return (String)
        settle()
            .tab
            .page()
            .evaluate("ace.edit(document.querySelector('#yaml .ace_editor')).getValue()");
  }

  /** The iteration table or a step's rows. */
  public Locator data() {
    return tab.page().locator("#sample");
  }

  public Editor save() {
    tab.button("Save").click();
    tab.page().locator("#editor:not(.unsaved)").waitFor();
    return this;
  }
}
