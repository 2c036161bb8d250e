package dev.apus.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.apus.ApusException;
import java.util.List;

/** Writes rows whose columns are known only at run time as objects of JSON. */
final class ShapedJson<R> {
  private final RowShape<R> shape;
  private final ObjectMapper mapper =
      JsonMapper.builder().enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN).build();

  ShapedJson(RowShape<R> shape) {
    this.shape = shape;
  }

  String write(R row) {
    ObjectNode top = mapper.createObjectNode();
    for (int i = 0; i < shape.columns().size(); i++) {
      List<String> path = shape.columns().get(i).path();
      ObjectNode object = top;
      for (String outer : path.subList(0, path.size() - 1)) {
        object = object.withObjectProperty(outer);
      }
      Object value = shape.values().get(row, i);
      boolean isNative = value == null || value instanceof Number || value instanceof Boolean;
      object.putPOJO(path.get(path.size() - 1), isNative ? value : String.valueOf(value));
    }
    try {
      return mapper.writeValueAsString(top);
    } catch (JsonProcessingException e) {
      throw new ApusException("A row cannot be written as JSON: " + e.getOriginalMessage(), e);
    }
  }
}
