package dev.ladle.console.api;

import dev.ladle.console.ProblemDetails;
import java.util.List;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.PathItem;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.parameters.Parameter;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;

/** Keeps pages out of the OpenAPI document, and adds what all the API's routes share. */
public class ApiDescription implements OASFilter {
  @Override
  public void filterOpenAPI(OpenAPI api) {
    api.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme("token"));
    api.getComponents().addResponse("Problem", problem());
    List.copyOf(api.getPaths().getPathItems().keySet()).stream()
        .filter(path -> !path.startsWith("/api/"))
        .forEach(api.getPaths()::removePathItem);
    api.getPaths().getPathItems().forEach(ApiDescription::complete);
  }

  private static void complete(String path, PathItem item) {
    if (path.contains("{workspace}")) {
      item.addParameter(
          OASFactory.createParameter()
              .name("workspace")
              .in(Parameter.In.PATH)
              .required(true)
              .schema(of(Schema.SchemaType.STRING)));
    }
    item.getOperations()
        .values()
        .forEach(
            operation ->
                operation
                    .getResponses()
                    .addAPIResponse("default", OASFactory.createAPIResponse().ref("Problem")));
  }

  private static APIResponse problem() {
    Schema located =
        of(Schema.SchemaType.OBJECT)
            .addProperty("file", of(Schema.SchemaType.STRING))
            .addProperty("line", of(Schema.SchemaType.INTEGER))
            .addProperty("message", of(Schema.SchemaType.STRING));
    Schema details =
        of(Schema.SchemaType.OBJECT)
            .addProperty("title", of(Schema.SchemaType.STRING))
            .addProperty("status", of(Schema.SchemaType.INTEGER))
            .addProperty("detail", of(Schema.SchemaType.STRING))
            .addProperty("problems", of(Schema.SchemaType.ARRAY).items(located));
    return OASFactory.createAPIResponse()
        .description("What went wrong")
        .content(
            OASFactory.createContent()
                .addMediaType(
                    ProblemDetails.MEDIA_TYPE, OASFactory.createMediaType().schema(details)));
  }

  private static Schema of(Schema.SchemaType type) {
    return OASFactory.createSchema().addType(type);
  }
}
