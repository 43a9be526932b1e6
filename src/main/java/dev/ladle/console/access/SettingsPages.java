package dev.ladle.console.access;

import dev.ladle.console.store.Slice;
import dev.ladle.core.Failure;
import dev.ladle.variable.Zone;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** A workspace's zone and history, members, API tokens and audit log. */
@Path("/w/{workspace}/settings")
@Produces(MediaType.TEXT_HTML)
@Needs(Role.ADMIN)
public class SettingsPages {
  private static final List<String> ZONES = ZoneId.getAvailableZoneIds().stream().sorted().toList();

  /** A form as it was sent, and what is wrong with its main field. */
  public record Typed(String text, Role role, @Nullable String problem) {
    static final Typed BLANK = new Typed("", Role.VIEWER, null);
  }

  @CheckedTemplate(basePath = "access")
  static final class Templates {
    private Templates() {}

    static native TemplateInstance general(
        String zone, String days, List<String> zones, String refusal, boolean saved);

    static native TemplateInstance members(
        List<Members.Member> members,
        List<Role> roles,
        Typed typed,
        Members.@Nullable Member added);

    static native TemplateInstance tokens(
        List<Credentials.Token> tokens, List<Role> roles, Typed typed, @Nullable String secret);

    static native TemplateInstance audit(Slice<Audit.Entry> entries);
  }

  private final Visit visit;
  private final Workspaces workspaces;
  private final Members members;
  private final Credentials credentials;
  private final Audit audit;

  SettingsPages(
      Visit visit, Workspaces workspaces, Members members, Credentials credentials, Audit audit) {
    this.visit = visit;
    this.workspaces = workspaces;
    this.members = members;
    this.credentials = credentials;
    this.audit = audit;
  }

  @GET
  @Needs(Role.VIEWER)
  public TemplateInstance general(@RestQuery boolean saved) {
    Workspace workspace = visit.workspace();
    return Templates.general(
        workspace.zone().getId(), String.valueOf(workspace.keepDays()), ZONES, "", saved);
  }

  @POST
  public Response change(
      @RestForm @DefaultValue("") String zone, @RestForm @DefaultValue("") String days) {
    String field = "zone";
    try {
      ZoneId id = Zone.parse(zone).id();
      field = "days";
      workspaces.change(visit.actor(), id, Integer.parseInt(days.strip()));
      return back("?saved=true");
    } catch (Failure | NumberFormatException wrong) {
      return refused(Templates.general(zone, days, ZONES, field, false));
    }
  }

  @GET
  @Path("members")
  public TemplateInstance members() {
    return members(Typed.BLANK, null);
  }

  @POST
  @Path("members")
  public Response putMember(@RestForm @DefaultValue("") String name, @RestForm String role) {
    Role chosen = Role.parse(role);
    try {
      Members.Member member = members.put(visit.actor(), name, chosen);
      return member.setUpLink() == null
          ? back("/members")
          : Response.ok(members(Typed.BLANK, member)).build();
    } catch (Failure wrong) {
      return refused(members(new Typed(name, chosen, wrong.getMessage()), null));
    }
  }

  @POST
  @Path("members/remove")
  public Response removeMember(@RestForm @DefaultValue("") String name) {
    members.remove(visit.actor(), name);
    return back("/members");
  }

  private TemplateInstance members(Typed typed, Members.@Nullable Member added) {
    return Templates.members(members.list(visit.workspace()), List.of(Role.values()), typed, added);
  }

  @GET
  @Path("tokens")
  @Needs(Role.VIEWER)
  public TemplateInstance tokens() {
    return tokens(Typed.BLANK, null);
  }

  @POST
  @Path("tokens")
  @Needs(Role.VIEWER)
  public Response createToken(
      @RestForm @DefaultValue("") String label, @RestForm String role, @RestForm int days) {
    Role chosen = Role.parse(role);
    try {
      String secret =
          credentials.createToken(visit.actor(), label, chosen, days == 0 ? null : days).token();
      return Response.ok(tokens(Typed.BLANK, secret)).build();
    } catch (Failure wrong) {
      return refused(tokens(new Typed(label, chosen, wrong.getMessage()), null));
    }
  }

  @POST
  @Path("tokens/revoke")
  @Needs(Role.VIEWER)
  public Response revokeToken(@RestForm @DefaultValue("") String id) {
    credentials.revokeToken(visit.actor(), id);
    return back("/tokens");
  }

  private TemplateInstance tokens(Typed typed, @Nullable String secret) {
    List<Role> roles = Stream.of(Role.values()).filter(visit.actor().role()::includes).toList();
    return Templates.tokens(credentials.tokens(visit.actor()), roles, typed, secret);
  }

  @GET
  @Path("audit")
  public TemplateInstance audit(@RestQuery @Nullable String cursor) {
    return Templates.audit(audit.list(visit.workspace().name(), cursor));
  }

  private Response back(String rest) {
    return Sessions.redirect(visit.base() + "/settings" + rest).build();
  }

  private static Response refused(TemplateInstance form) {
    return Response.status(422).entity(form).build();
  }
}
