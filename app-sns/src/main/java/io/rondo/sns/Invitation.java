package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The one line that a newcomer pastes: a seat in a club, or a place among an account's devices.
 * Whoever has it first can use it, once.
 *
 * @param club the club's name, to show before it is used
 * @param from the account that made it
 * @param through for a {@link Kind#DEVICE}, the node of the device that waits
 * @param wayIn how to reach the network, in whatever form the application gave it
 */
public record Invitation(
    Kind kind,
    String club,
    AccountId founder,
    AccountId from,
    NodeId through,
    Secret ticket,
    Instant expires,
    String wayIn) {
  private static final String PREFIX = "rondo-sns-1.";
  private static final int MAX_CHARS = 1 << 16;

  /** What it is for. */
  public enum Kind {
    /** {@link Sns#join}. */
    MEMBER,
    /** {@link Sns#link}. */
    DEVICE
  }

  /**
   * Reads what {@link #reveal} wrote, even if a mail program has wrapped it.
   *
   * @throws IllegalArgumentException if it is anything else, or a part is missing
   */
  public static Invitation parse(String text) {
    checkArgument(text.length() <= MAX_CHARS, "this is too long for an invitation");
    String line = text.replaceAll("(?U)[\\s\\x{FEFF}>\"]", "");
    checkArgument(line.startsWith(PREFIX), "an invitation starts with '%s'", PREFIX);
    try (DataInputStream in =
        new DataInputStream(
            new GZIPInputStream(
                new ByteArrayInputStream(
                    Base64.getUrlDecoder().decode(line.substring(PREFIX.length())))))) {
      Invitation read =
          new Invitation(
              Kind.valueOf(in.readUTF()),
              in.readUTF(),
              AccountId.parse(in.readUTF()),
              AccountId.parse(in.readUTF()),
              NodeId.parse(in.readUTF()),
              Secret.parse(in.readUTF()),
              Instant.ofEpochMilli(in.readLong()),
              in.readUTF());
      checkArgument(in.read() < 0); // Reaching the end also checks the CRC.
      return read;
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the invitation is cut short or altered; copy all of it again", e);
    }
  }

  /** Returns the text to hand over, by a way that others cannot read. */
  public String reveal() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
      for (Object field : List.of(kind, club, founder, from, through, ticket.reveal())) {
        out.writeUTF(field.toString());
      }
      out.writeLong(expires.toEpochMilli());
      out.writeUTF(wayIn);
    } catch (IOException e) {
      throw new IllegalArgumentException("the way in is over 64 KiB", e);
    }
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
  }

  @Override
  public String toString() {
    return "Invitation[" + kind + " of " + club + "]";
  }
}
