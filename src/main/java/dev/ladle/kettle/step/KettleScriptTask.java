package dev.ladle.kettle.step;

import dev.ladle.core.Failure;
import dev.ladle.job.Result;
import dev.ladle.job.Task;
import dev.ladle.job.TaskContext;
import dev.ladle.pipeline.script.Sandbox;
import dev.ladle.variable.Value;
import dev.ladle.yaml.Kind;
import dev.ladle.yaml.Option;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.RhinoException;

/** Kettle's JavaScript job entry. */
@Kind(
    name = "kettle-script",
    group = KettleRows.GROUP,
    help =
        "Answers whether the last value of some JavaScript is true. It has parent_job.getVariable"
            + " and parent_job.setVariable.")
public record KettleScriptTask(@Option(value = "The code.", role = Option.Role.SCRIPT) String code)
    implements Task {
  @Override
  public Result run(TaskContext context) {
    ZoneId zone = context.scope().base().getZone();
    try (Sandbox sandbox = new Sandbox(context.cancellation(), zone)) {
      sandbox.context().setLanguageVersion(Context.VERSION_1_8);
      Map<String, Value> set = new LinkedHashMap<>();
      var unused = new ScriptFunctions(new ScriptValues(sandbox, zone), context, set::put);
      boolean holds =
          Context.toBoolean(
              sandbox.context().evaluateString(sandbox.globals(), code, "script", 1, null));
      if (!holds && !set.isEmpty()) {
        throw new Failure(
            "the script set variables and answered false, which cannot keep them; end it with"
                + " true");
      }
      return set.isEmpty()
          ? new Result.Answer(holds, "the script's last value is not true")
          : new Result.Done(set);
    } catch (RhinoException wrong) {
      throw new Failure("line " + wrong.lineNumber() + " of the script: " + wrong.details(), wrong);
    }
  }

  @Override
  public boolean isCheck() {
    return true;
  }

  @Override
  public Optional<List<String>> sets() {
    return code.contains("setVariable") ? Optional.empty() : Optional.of(List.of());
  }
}
