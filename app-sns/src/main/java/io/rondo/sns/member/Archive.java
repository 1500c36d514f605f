package io.rondo.sns.member;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.PostId;
import io.rondo.sns.Upload;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An account as a ZIP file that needs no Rondo to read: {@code foaf.rdf}, this as {@code
 * account.json}, and the files that it names.
 */
record Archive(int rondoSnsExport, List<File> picture, List<Entry> posts) {
  static final int FORMAT = 1;
  static final String FOAF = "foaf.rdf";
  static final String INDEX = "account.json";
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  record File(String entry, String name, String mediaType) {}

  /** A post. The time is for people to read, and {@code edited} is empty if it never was. */
  record Entry(
      String id,
      String time,
      String edited,
      String audience,
      String title,
      String text,
      List<File> files) {

    Entry {
      id = PostId.parse(id).toString();
      edited = edited.isEmpty() ? edited : Instant.parse(edited).toString();
      Draft words = new Draft(Audience.parse(audience), title, text, List.of());
      checkArgument(!(words.audience() instanceof Audience.Board), "a post is for a community");
    }

    long number() {
      return PostId.parse(id).number();
    }

    Draft toDraft(List<Upload> uploads) {
      return new Draft(Audience.parse(audience), title, text, uploads);
    }

    Optional<Instant> editedAt() {
      return edited.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(edited));
    }
  }
}
