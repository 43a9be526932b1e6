package dev.ladle.kettle.step;

/** Kettle's "Set variables" job entry, where it reads a file. */
@Kind(name = "kettle-properties", group = KettleRows.GROUP, help = "Sets variables from a Latin-1 properties file whose values may use one another.")
public record KettlePropertiesTask(@Option(value = "The file.", role = Option.Role.PATH) String file) implements Task {
  @Override
  public Result run(TaskContext context) {
    Map<String, String> written = KettleVariables.read(context.files().resolve(KettleVariables.path(file)));
    Map<String, Value> set = new LinkedHashMap<>();
    written.forEach((name, text) -> {
      String value = KettleVariables.expand(text, used -> written.containsKey(used) && !used.equals(name) ? written.get(used) : KettleVariables.valueIn(context.scope(), used));
      set.put(KettleVariables.safe(name), Value.ofText(value));
      if (Obscured.isSecret(name, value)) {
        context.setup().host().secrets().add(value);
      }
    });
    return new Result.Done(set);
  }

  @Override
  public Optional<List<String>> sets() {
    return Optional.empty();
  }

  @Override
  public boolean hidesUses() {
    return true;
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }
}
