package io.rondo.core.agreement.internal;

import static com.google.common.base.Preconditions.checkArgument;

import io.netty.buffer.ByteBuf;
import io.rondo.core.agreement.raft.LogEntry;
import io.rondo.core.agreement.raft.Message;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Rpc;
import java.util.ArrayList;
import java.util.List;

/** A Raft message from one seat to another. All that a turn has for one node go in one request. */
record Letter(long group, long from, long to, Message message) {
  private static final byte POLL = 0;
  private static final byte BALLOT = 1;
  private static final byte APPEND = 2;
  private static final byte ACCEPTED = 3;
  private static final byte REJECTED = 4;
  private static final byte HEARTBEAT = 5;
  private static final byte PULSE = 6;
  private static final byte NUDGE = 7;
  private static final byte TIMEOUT_NOW = 8;
  private static final byte ENQUIRE = 9;
  private static final byte READ_INDEX = 10;

  private static final Codec<List<Letter>> CODEC =
      new Codec<>() {
        @Override
        public void write(List<Letter> letters, ByteBuf out) {
          letters.forEach(letter -> letter.write(out));
        }

        @Override
        public List<Letter> read(ByteBuf in) {
          return Packing.readAll(in, Letter::read);
        }
      };

  // The reply returns, as nudges, the letters whose seat is not there.
  static final Rpc<List<Letter>, List<Letter>> CONTROL = Rpc.control("group/raft/1", CODEC, CODEC);
  static final Rpc<List<Letter>, List<Letter>> BULK = Rpc.bulk("group/append/1", CODEC, CODEC);

  Letter returned() {
    return new Letter(group, from, to, new Message.Nudge(0));
  }

  private void write(ByteBuf out) {
    out.writeLong(group).writeLong(from).writeLong(to).writeLong(message.term());
    if (message instanceof Message.Poll poll) {
      out.writeByte(POLL).writeBoolean(poll.trial());
      out.writeLong(poll.lastIndex()).writeLong(poll.lastTerm());
    } else if (message instanceof Message.Ballot ballot) {
      out.writeByte(BALLOT).writeBoolean(ballot.trial()).writeBoolean(ballot.granted());
    } else if (message instanceof Message.Append append) {
      out.writeByte(APPEND).writeLong(append.previous()).writeLong(append.previousTerm());
      out.writeLong(append.commit()).writeInt(append.entries().size());
      append.entries().forEach(entry -> Packing.writeEntry(entry, out));
    } else if (message instanceof Message.Accepted accepted) {
      out.writeByte(ACCEPTED).writeLong(accepted.match());
    } else if (message instanceof Message.Rejected rejected) {
      out.writeByte(REJECTED).writeLong(rejected.previous());
      out.writeLong(rejected.hint()).writeLong(rejected.hintTerm());
    } else if (message instanceof Message.Heartbeat beat) {
      out.writeByte(HEARTBEAT).writeLong(beat.commit()).writeLong(beat.round());
      out.writeBoolean(beat.quiet());
    } else if (message instanceof Message.Pulse pulse) {
      out.writeByte(PULSE).writeLong(pulse.round());
    } else if (message instanceof Message.Enquire enquiry) {
      out.writeByte(ENQUIRE).writeLong(enquiry.ticket());
    } else if (message instanceof Message.ReadIndex answer) {
      out.writeByte(READ_INDEX).writeLong(answer.ticket()).writeLong(answer.index());
    } else {
      checkArgument(!(message instanceof Message.Install), "a snapshot goes by shipment");
      out.writeByte(message instanceof Message.Nudge ? NUDGE : TIMEOUT_NOW);
    }
  }

  private static Letter read(ByteBuf in) {
    return new Letter(in.readLong(), in.readLong(), in.readLong(), readMessage(in.readLong(), in));
  }

  private static Message readMessage(long term, ByteBuf in) {
    byte kind = in.readByte();
    return switch (kind) {
      case POLL -> new Message.Poll(term, in.readBoolean(), in.readLong(), in.readLong());
      case BALLOT -> new Message.Ballot(term, in.readBoolean(), in.readBoolean());
      case APPEND ->
          new Message.Append(term, in.readLong(), in.readLong(), in.readLong(), readEntries(in));
      case ACCEPTED -> new Message.Accepted(term, in.readLong());
      case REJECTED -> new Message.Rejected(term, in.readLong(), in.readLong(), in.readLong());
      case HEARTBEAT -> new Message.Heartbeat(term, in.readLong(), in.readLong(), in.readBoolean());
      case PULSE -> new Message.Pulse(term, in.readLong());
      case ENQUIRE -> new Message.Enquire(term, in.readLong());
      case READ_INDEX -> new Message.ReadIndex(term, in.readLong(), in.readLong());
      case NUDGE -> new Message.Nudge(term);
      case TIMEOUT_NOW -> new Message.TimeoutNow(term);
      default -> throw new IllegalArgumentException("message kind " + kind);
    };
  }

  private static List<LogEntry> readEntries(ByteBuf in) {
    List<LogEntry> entries = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      entries.add(Packing.readEntry(in));
    }
    return entries;
  }
}
