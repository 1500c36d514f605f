package io.rondo.core.transport.internal;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.lang.reflect.RecordComponent;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has a mapper refuse a null or a missing value, unless a record's component allows one. */
public final class NoStrayNulls extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  private NoStrayNulls() {}

  /** Builds {@code mapper} with this rule. */
  public static CBORMapper in(CBORMapper.Builder mapper) {
    return mapper
        .annotationIntrospector(new NoStrayNulls())
        .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
        .build();
  }

  @Override
  public JsonSetter.Value findSetterInfo(Annotated member) {
    JsonSetter.Value declared = super.findSetterInfo(member);
    return member instanceof AnnotatedParameter parameter && isRequired(parameter)
        ? declared.withValueNulls(Nulls.FAIL)
        : declared;
  }

  private static boolean isRequired(AnnotatedParameter parameter) {
    RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
    if (components == null || components.length != parameter.getOwner().getParameterCount()) {
      return false;
    }
    RecordComponent component = components[parameter.getIndex()];
    return !component.getType().isPrimitive()
        && !component.getType().equals(Optional.class)
        && !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }
}
