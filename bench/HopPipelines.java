import org.apache.hop.core.HopEnvironment;
import org.apache.hop.core.logging.LogLevel;
import org.apache.hop.core.row.RowMeta;
import org.apache.hop.core.row.value.ValueMetaInteger;
import org.apache.hop.core.variables.Variables;
import org.apache.hop.pipeline.PipelineHopMeta;
import org.apache.hop.pipeline.PipelineMeta;
import org.apache.hop.pipeline.engines.local.LocalPipelineEngine;
import org.apache.hop.pipeline.transform.TransformMeta;
import org.apache.hop.pipeline.transforms.dummy.DummyMeta;
import org.apache.hop.pipeline.transforms.injector.InjectorMeta;

/** Runs so many one-row pipelines on Apache Hop's bare engine, with no workflow around them. */
public final class HopPipelines {
  public static void main(String[] arguments) throws Exception {
    HopEnvironment.init();
    TransformMeta source = new TransformMeta("source", new InjectorMeta());
    TransformMeta sink = new TransformMeta("sink", new DummyMeta());
    PipelineMeta plan = new PipelineMeta();
    plan.addTransform(source);
    plan.addTransform(sink);
    plan.addPipelineHop(new PipelineHopMeta(source, sink));
    RowMeta shape = new RowMeta();
    shape.addValueMeta(new ValueMetaInteger("n"));
    var variables = Variables.getADefaultVariableSpace();
    for (long round = 0; round < Long.parseLong(arguments[0]); round++) {
      LocalPipelineEngine engine = new LocalPipelineEngine(plan, variables, null);
      engine.setLogLevel(LogLevel.ERROR);
      engine.prepareExecution();
      var feed = engine.addRowProducer("source", 0);
      engine.startThreads();
      feed.putRow(shape, new Object[] {round});
      feed.finished();
      engine.waitUntilFinished();
      System.out.println(round + "|" + engine.findRunThread("sink").getLinesRead());
    }
    System.exit(0);
  }
}
