package dev.ladle.console.access;

/** A caller inside one workspace, as services that change things need to know them. */
public record Actor(Workspace workspace, Caller caller, Role role) {
  public String name() {
    return caller.name();
  }
}
