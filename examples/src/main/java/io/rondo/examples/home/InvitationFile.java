package io.rondo.examples.home;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Failure;
import io.rondo.pki.network.Invitation;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that another machine needs to get into a network, and its form as a file.
 *
 * @param ticket what is to be spent on a certificate, if a CA runs the network
 */
record InvitationFile(String name, Pass pass, Optional<Invitation> ticket, List<Address> seeds) {
  private static final int VERSION = 1;
  private static final int MAX_BYTES = 1 << 16;
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Form(
      int rondoInvitation,
      @Nullable String name,
      @Nullable String secret,
      @Nullable String open,
      @Nullable String ticket,
      @Nullable List<@Nullable String> seeds) {}

  String toText() throws IOException {
    Form form =
        new Form(
            VERSION,
            name,
            pass.secret().map(Secret::reveal).orElse(null),
            pass.openName().orElse(null),
            ticket.map(Invitation::reveal).orElse(null),
            seeds.stream().map(Address::toString).toList());
    return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(form) + "\n";
  }

  /** Reads an invitation whose secret is to live in {@code home}. No error quotes the secret. */
  static InvitationFile read(InputStream in, Home home) throws IOException {
    Form form;
    try {
      form = JSON.readValue(in.readNBytes(MAX_BYTES), Form.class);
    } catch (JsonProcessingException e) {
      throw damaged(
          e.getLocation() == null
              ? "it is not JSON"
              : "it breaks off or goes wrong at line " + e.getLocation().getLineNr());
    } catch (CharConversionException e) {
      throw damaged("it is not text");
    }
    if (form == null || form.rondoInvitation() != VERSION) {
      throw damaged("it lacks \"rondoInvitation\": " + VERSION);
    }
    if (form.seeds() == null || form.seeds().isEmpty()) {
      throw damaged("it has no seeds");
    }
    try {
      if (Stream.of(form.secret(), form.open(), form.ticket()).filter(Objects::nonNull).count()
          != 1) {
        throw damaged(
            "it must have either a secret or an open network's name, or else a CA's ticket");
      }
      Optional<Invitation> ticket = Optional.ofNullable(form.ticket()).map(Invitation::parse);
      return new InvitationFile(
          Objects.requireNonNullElse(form.name(), ""),
          ticket.map(guest -> Pass.ofGuest(guest.network())).orElseGet(() -> passOf(form, home)),
          ticket,
          form.seeds().stream().map(String::valueOf).map(Address::parse).toList());
    } catch (IllegalArgumentException e) {
      throw damaged(String.valueOf(e.getMessage()));
    }
  }

  private static Pass passOf(Form form, Home home) {
    return form.secret() != null
        ? Pass.secret(Secret.parse(form.secret()), home.secretFile(), home.directory())
        : Pass.open(Objects.requireNonNull(form.open()));
  }

  private static Failure damaged(String problem) {
    return Failure.badInput(
        "this is not a whole invitation: %s. Copy the file again, or make another with `rondo invite NAME`.",
        problem);
  }
}
