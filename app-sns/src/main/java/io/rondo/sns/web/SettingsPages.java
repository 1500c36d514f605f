package io.rondo.sns.web;

import io.rondo.core.identity.NodeId;
import io.rondo.sns.Account;
import io.rondo.sns.Profile;
import io.rondo.sns.RecoveryCode;
import io.rondo.sns.Upload;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.sns.web.view.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A member's own profile, devices and data. */
final class SettingsPages {
  private final Site site;
  private final Language language;
  private final Path transfers;

  private SettingsPages(Site site, Language language, Path transfers) {
    this.site = site;
    this.language = language;
    this.transfers = transfers;
  }

  static void addTo(Site site, Language language, Path transfers) {
    SettingsPages pages = new SettingsPages(site, language, transfers);
    site.page(
        "settings",
        visit ->
            new View(
                "settings",
                Map.of(
                    "devices", account(visit).devices().join(), "enrols", visit.seat().enrols())));
    site.action("settings/language", pages::chooseLanguage);
    site.action("settings/profile", SettingsPages::saveProfile);
    site.action(
        "settings/devices",
        visit ->
            site.show(PeoplePages.handOver(visit.seat().linkCode(visit.text("machine").strip()))));
    site.action("settings/devices/:device/remove", SettingsPages::removeDevice);
    site.get("settings/export.zip", pages::export);
    site.action("settings/import", SettingsPages::importArchive);
    foaf(site, "foaf.rdf", FoafProfile::toRdfXml);
    foaf(site, "foaf.ttl", FoafProfile::toTurtle);
    site.action("settings/foaf", pages::previewFoaf);
    site.action("settings/foaf/take", pages::takeFoaf);
    site.action("settings/leave", pages::leave);
    site.action("settings/forget", pages::forget);
  }

  private String chooseLanguage(Visit visit) throws IOException {
    language.choose(Site.found(Words.in(visit.text("language"))));
    return visit.back();
  }

  private static String saveProfile(Visit visit) throws IOException {
    Profile profile =
        new Profile(
            visit.required("name"),
            visit.text("nick"),
            visit.text("about"),
            visit.text("homepage"));
    List<Upload> pictures = visit.uploads();
    if (!pictures.isEmpty()) {
      if (pictures.get(0).mediaType().equals(Downloads.OPAQUE)) {
        throw new Complaint(400, "error.noPicture");
      }
      account(visit).setPicture(pictures.get(0)).join();
    } else if (visit.ticked("removePicture")) {
      account(visit).removePicture().join();
    }
    account(visit).setProfile(profile).join();
    return "settings?done=saved";
  }

  private static String removeDevice(Visit visit) throws IOException {
    Account account = account(visit);
    NodeId device = NodeId.parse(visit.text("device"));
    visit
        .optional("code")
        .map(code -> account.removeDevice(device, RecoveryCode.parse(code)))
        .orElseGet(() -> account.removeDevice(device))
        .join();
    return "settings?done=removed";
  }

  private void export(Visit visit) throws IOException {
    Path file = transfers.resolve(Gate.token());
    account(visit).exportTo(file).join();
    Downloads.describe(visit.context().response(), "rondo-sns.zip", Downloads.OPAQUE)
        .sendFile(file.toString())
        .onComplete(sent -> visit.context().vertx().fileSystem().delete(file.toString()));
  }

  private static String importArchive(Visit visit) throws IOException {
    return "settings?done=imported&count=" + account(visit).importFrom(visit.file()).join();
  }

  private static void foaf(Site site, String name, Function<FoafProfile, String> writer) {
    site.get(
        "settings/" + name,
        visit -> {
          String text = writer.apply(account(visit).exportFoaf().join());
          Downloads.describe(visit.context().response(), name, Downloads.OPAQUE).end(text);
        });
  }

  /** A file may describe someone else, so it is shown before it replaces the profile. */
  private String previewFoaf(Visit visit) throws IOException {
    FoafProfile foaf = FoafProfile.read(visit.file());
    return site.show(
        new View(
            "foaf", Map.of("foaf", foaf, "suggestions", account(visit).suggestions(foaf).join())));
  }

  private String takeFoaf(Visit visit) throws IOException {
    if (site.shown(visit.back()).parameters().get("foaf") instanceof FoafProfile foaf) {
      return "settings?done=foaf&count=" + account(visit).importFoaf(foaf).join().size();
    }
    throw new Complaint(404, "error.404");
  }

  private String leave(Visit visit) throws IOException {
    if (!visit.ticked("sure")) {
      throw new Complaint(400, "error.empty");
    }
    account(visit).leave().join();
    return forget(visit) + "?done=left";
  }

  private String forget(Visit visit) throws IOException {
    site.forgetShown();
    visit.seat().vacate();
    return "welcome";
  }

  private static Account account(Visit visit) throws IOException {
    return visit.member().account();
  }
}
