package io.rondo.examples.home;

import static io.rondo.fuzz.Inputs.checkSame;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Failure;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import io.rondo.fuzz.Town;
import io.rondo.sns.AccountId;
import io.rondo.sns.Invitation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Invitations to a network and to a club. The latter are packed here, to get past their CRC. */
public final class InvitationsFuzz implements Target {
  private static final String PREFIX = "rondo-sns-1.";

  private final Home home = new Home(Path.of("home").toAbsolutePath());

  @Override
  public List<byte[]> seeds() throws IOException {
    var ticket = new Town().network.invite("laptop", Set.of("hub"), Duration.ofDays(1));
    List<Address> seeds = List.of(new Address("192.0.2.1", 7400), new Address("2001:db8::1", 1));
    Pass secret = Pass.secret(Inputs.secret(1), home.secretFile(), home.directory());
    NodeId node = Inputs.identity(1).id();
    AccountId account = AccountId.parse(node.toString());
    String club =
        new Invitation(
                Invitation.Kind.MEMBER,
                "club",
                account,
                account,
                node,
                Inputs.secret(2),
                Instant.EPOCH,
                "way")
            .reveal();
    byte[] packed = Base64.getUrlDecoder().decode(club.substring(PREFIX.length()));
    return List.of(
        Inputs.of(0, new InvitationFile("a", secret, Optional.empty(), seeds).toText()),
        Inputs.of(0, new InvitationFile("b", Pass.open("town"), Optional.empty(), seeds).toText()),
        Inputs.of(
            0,
            new InvitationFile("c", Pass.ofGuest(ticket.network()), Optional.of(ticket), seeds)
                .toText()),
        Inputs.of(1, new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes()));
  }

  @Override
  public void accept(byte[] input) throws IOException {
    if (Inputs.choice(input, 2) == 0) {
      readFile(Inputs.rest(input));
    } else {
      readLine(Inputs.rest(input));
    }
  }

  private void readFile(byte[] file) throws IOException {
    String text;
    try {
      text = InvitationFile.read(new ByteArrayInputStream(file), home).toText();
    } catch (Failure refused) {
      return;
    }
    InvitationFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), home);
  }

  private static void readLine(byte[] fields) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(fields);
    }
    String line;
    try {
      line =
          Invitation.parse(PREFIX + Base64.getUrlEncoder().encodeToString(packed.toByteArray()))
              .reveal();
    } catch (IllegalArgumentException refused) {
      return;
    }
    checkSame(line, Invitation.parse(line).reveal());
  }
}
