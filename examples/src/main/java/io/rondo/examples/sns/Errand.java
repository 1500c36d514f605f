package io.rondo.examples.sns;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.rondo.examples.cli.Failure;
import io.rondo.sns.Account;
import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Profile;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.sns.web.Seat;
import java.io.IOException;
import java.nio.file.Path;

/** What a command wants done on the device, in a form that can go to another process. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Errand.Found.class),
  @JsonSubTypes.Type(Errand.Invite.class),
  @JsonSubTypes.Type(Errand.Join.class),
  @JsonSubTypes.Type(Errand.OfferLink.class),
  @JsonSubTypes.Type(Errand.Link.class),
  @JsonSubTypes.Type(Errand.Export.class),
  @JsonSubTypes.Type(Errand.Import.class),
  @JsonSubTypes.Type(Errand.ImportFoaf.class),
  @JsonSubTypes.Type(Errand.CopyData.class)
})
sealed interface Errand {
  /** Does it, and returns the command's result. */
  String run(ThisDevice here) throws IOException;

  static Seat taken(Seat seat) {
    if (!seat.isTaken()) {
      throw Failure.badInput(
          "this home has no account; get one with `rondo sns serve`, `rondo sns join` or `rondo sns found`");
    }
    return seat;
  }

  private static Account account(Seat seat) throws IOException {
    return taken(seat).member().account();
  }

  record Found(String club, boolean endorsements, String name, String device) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      Governance governance = endorsements ? Governance.ENDORSEMENTS : Governance.OPERATOR;
      return here.seat().found(club, governance, Profile.named(name), device).reveal();
    }
  }

  record Invite(String machine) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      return taken(here.seat()).invite(machine).reveal();
    }
  }

  record Join(String invitation, String name, String device, boolean share) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      return here.seat()
          .join(Invitation.parse(invitation), Profile.named(name), device, share)
          .reveal();
    }
  }

  record OfferLink(String machine) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      return taken(here.seat()).linkCode(machine).reveal();
    }
  }

  record Link(String code, String device, boolean share) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      here.seat().link(Invitation.parse(code), device, share);
      return "This device is linked to the account.";
    }
  }

  record Export(String file) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      account(here.seat()).exportTo(Path.of(file)).join();
      return file;
    }
  }

  record Import(String file) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      return "Posts added: " + account(here.seat()).importFrom(Path.of(file)).join();
    }
  }

  record ImportFoaf(FoafProfile foaf) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      return "Took the profile. Friend requests sent: "
          + account(here.seat()).importFoaf(foaf).join().size();
    }
  }

  record CopyData(String target) implements Errand {
    @Override
    public String run(ThisDevice here) throws IOException {
      here.uplink().copyData(Path.of(target));
      return target;
    }
  }
}
