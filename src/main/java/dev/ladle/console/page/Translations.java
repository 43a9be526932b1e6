package dev.ladle.console.page;

import io.quarkus.qute.EngineBuilder;
import io.quarkus.qute.EvalContext;
import io.quarkus.qute.NamespaceResolver;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Gives templates {@code t:key}, {@code t:key(arguments)}, and {@code t:pick('prefix', value)} for
 * the key {@code prefix_value}. {@code t:say(message)}, {@code t:name(type)} and {@code
 * t:choice(key, value)} translate what the engine gives in English.
 */
@ApplicationScoped
public class Translations {
  /** The attribute that gives a template its {@link Language} outside a request. */
  public static final String LANGUAGE = "language";

  private final Page page;

  Translations(Page page) {
    this.page = page;
  }

  void register(@Observes EngineBuilder engine) {
    engine.addNamespaceResolver(NamespaceResolver.builder("t").resolveAsync(this::resolve).build());
  }

  private CompletionStage<Object> resolve(EvalContext context) {
    Language language =
        context.getAttribute(LANGUAGE) instanceof Language given ? given : page.speaks();
    List<CompletableFuture<Object>> pending =
        context.getParams().stream()
            .map(each -> context.evaluate(each).toCompletableFuture())
            .toList();
    return CompletableFuture.allOf(pending.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> {
              Object[] arguments = pending.stream().map(CompletableFuture::join).toArray();
              return switch (context.getName()) {
                case "pick" -> language.text(picked(arguments[0], arguments[1]));
                case "say" -> language.say(Objects.toString(arguments[0], ""));
                case "name" -> language.typeName(Objects.toString(arguments[0], ""));
                case "choice" -> language.choice(arguments[0].toString(), arguments[1].toString());
                default -> language.text(context.getName(), arguments);
              };
            });
  }

  private static String picked(Object prefix, Object value) {
    return prefix + "_" + value.toString().toLowerCase(Locale.ROOT).replace('-', '_');
  }
}
