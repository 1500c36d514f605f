package io.rondo.sns.web;

import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Profile;
import io.rondo.sns.RecoveryCode;
import java.io.IOException;
import java.util.Map;

/** The ways from an empty seat to an account. */
final class WelcomePages {
  private final Site site;

  private WelcomePages(Site site) {
    this.site = site;
  }

  static void addTo(Site site) {
    WelcomePages pages = new WelcomePages(site);
    site.entrance("welcome", new View("welcome", Map.of()));
    site.action("welcome/join", pages::join);
    site.action("welcome/found", pages::found);
    site.action("welcome/recover", WelcomePages::recover);
    site.action("welcome/noted", pages::noted);
  }

  private String join(Visit visit) throws IOException {
    Invitation invitation = invitation(visit);
    String device = visit.required("device");
    if (invitation.kind() == Invitation.Kind.DEVICE) {
      visit.seat().link(invitation, device, visit.ticked("share"));
      return "?done=linked";
    }
    String name = visit.optional("name").orElseThrow(() -> new Complaint(400, "error.noName"));
    return reveal(
        visit.seat().join(invitation, Profile.named(name), device, visit.ticked("share")));
  }

  private String found(Visit visit) throws IOException {
    return reveal(
        visit
            .seat()
            .found(
                visit.required("club"),
                Governance.valueOf(visit.required("governance")),
                Profile.named(visit.required("name")),
                visit.required("device")));
  }

  private static String recover(Visit visit) throws IOException {
    RecoveryCode code = RecoveryCode.parse(visit.required("code"));
    visit.seat().recover(code, invitation(visit), visit.required("device"), visit.ticked("share"));
    return "settings?done=recovered";
  }

  private String noted(Visit unused) {
    site.forgetShown();
    return "";
  }

  private static Invitation invitation(Visit visit) {
    try {
      return Invitation.parse(visit.text("invitation"));
    } catch (IllegalArgumentException e) {
      throw new Complaint(400, "error.invitation");
    }
  }

  private String reveal(RecoveryCode code) {
    site.insistOn(new View("recovery", Map.of("code", code.reveal())));
    return "";
  }
}
