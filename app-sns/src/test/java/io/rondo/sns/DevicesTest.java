package io.rondo.sns;

import static io.rondo.sns.Town.assertRefused;
import static io.rondo.sns.Town.befriend;
import static io.rondo.sns.Town.names;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static io.rondo.sns.Town.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.SnsException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DevicesTest extends SimulatedTown {
  private static final Upload PICTURE = new Upload("猫.png", "image/png", new byte[] {1, 2, 3});

  private static NodeId deviceOf(Member member) {
    return member.account().devices().join().stream()
        .filter(Device::current)
        .findAny()
        .orElseThrow()
        .id();
  }

  @Test
  void aSecondDeviceReadsAllThatTheFirstCouldAndTheirChangesMerge() {
    try (Town town = town(Governance.OPERATOR)) {
      Member laptop = town.add("Nao");
      Member tomo = town.add("Tomo");
      befriend(tomo, laptop);
      post(tomo, Audience.friends(), "from Tomo");
      post(laptop, Audience.onlyMe(), "diary");
      Invitation code = laptop.account().linkDevice("");
      Member phone = town.device(sns -> sns.link(code));
      assertRefused(Reason.SPENT_CODE, () -> town.device(sns -> sns.link(code)));
      assertThat(texts(phone.posts().timeline(10))).containsExactly("diary", "from Tomo");

      List<CompletableFuture<?>> atOnce =
          List.of(
              laptop.people().befriend(town.founder().id()),
              phone
                  .account()
                  .setProfile(new Profile("直", "nao", "a \"b\"\n<c>", "https://nao.example/")),
              laptop.posts().publish(Draft.of(Audience.friendsOfFriends(), "one")),
              phone.posts().publish(Draft.of(Audience.friendsOfFriends(), "two")));
      atOnce.forEach(CompletableFuture::join);
      settle();

      assertThat(names(town.founder().people().requests())).containsExactly("直");
      assertThat(tomo.people().get(phone.id()).join().orElseThrow().profile().about())
          .isEqualTo("a \"b\"\n<c>");
      assertThat(texts(tomo.posts().by(phone.id(), 10))).containsExactlyInAnyOrder("one", "two");
    }
  }

  @Test
  void invitationsMadeAtOnceOnTwoDevicesAreBothGoodAtOnce() {
    try (Town town = town(Governance.OPERATOR)) {
      List<Member> devices = List.of(town.founder(), town.link(town.founder()));
      settle();
      List<Invitation> made =
          devices.stream().map(each -> each.club().invite("")).toList().stream()
              .map(CompletableFuture::join)
              .toList();
      devices.forEach(Member::close);
      town.join(made.get(0), "One");
      assertThat(names(town.join(made.get(1), "Two").club().members()))
          .containsExactly("Founder", "One", "Two");
    }
  }

  @Test
  void aRemovedDeviceLeavesItsPostsBehindAndCanNeitherReadNorWriteNorSpoil() {
    try (Town town = town(Governance.OPERATOR)) {
      Member tomo = town.founder();
      Member laptop = town.add("Nao");
      befriend(tomo, laptop);
      Member phone = town.link(laptop);
      PostId kept =
          phone.posts().publish(Draft.of(Audience.friends(), "kept").with(PICTURE)).join().id();
      assertThat(read(phone, post(tomo, Audience.friends(), "earlier"))).isPresent();
      Insider thief = new Insider(sim.anyNode(), town.folderOf(phone));
      assertRefused(
          Reason.NOT_ALLOWED, () -> phone.account().removeDevice(deviceOf(laptop)).join());

      laptop.account().removeDevice(deviceOf(phone)).join();
      settle();

      assertRefused(Reason.DEVICE_REMOVED, () -> post(phone, Audience.everyone(), "no"));
      assertThat(read(tomo, thief.post("forged"))).isEmpty();
      thief.overwrite(kept, "nonsense");
      assertThat(texts(tomo.posts().by(laptop.id(), 10))).containsExactly("kept");
      assertThat(tomo.posts().download(kept, 0).join().orElseThrow().content())
          .containsExactly(1, 2, 3);
      PostId later = post(tomo, Audience.friends(), "later");

      assertThat(read(phone, later)).isEmpty();
      assertThat(read(laptop, later)).isPresent();
      assertThat(read(phone, post(laptop, Audience.onlyMe(), "diary"))).isEmpty();
    }
  }

  @Test
  void theRecoveryCodeBringsBackAnAccountWhoseOnlyDeviceIsLost() {
    try (Town town = town(Governance.OPERATOR)) {
      Member lost = town.founder();
      Member tomo = town.add("Tomo");
      befriend(lost, tomo);
      for (int i = 0; i < 70; i++) {
        post(lost, Audience.everyone(), "filler");
      }
      post(lost, Audience.onlyMe(), "diary");
      NodeId device = deviceOf(lost);
      lost.close();
      RecoveryCode wrong = town.codeOf(tomo);
      RecoveryCode code =
          RecoveryCode.parse(town.codeOf(lost).reveal().toUpperCase(Locale.ROOT) + "\r\n");

      Member found = town.device(sns -> sns.recover(code));
      assertRefused(
          Reason.WRONG_RECOVERY_CODE, () -> found.account().removeDevice(device, wrong).join());
      found.account().removeDevice(device, code).join();

      assertThat(found.account().devices().join()).hasSize(1);
      assertThat(texts(found.posts().timeline(100))).hasSize(71).startsWith("diary");
      assertThat(read(found, post(tomo, Audience.friends(), "welcome back"))).isPresent();
      assertThat(names(town.add("Aki", found).club().members()))
          .containsExactly("Aki", "Founder", "Tomo");
      assertThatThrownBy(() -> town.reopen(found)).hasMessageContaining("in use");
    }
  }

  @Test
  void anExportGoesIntoAnotherClubOnceWithItsTimesAndFiles() throws IOException {
    Path file = folder.resolve("export.zip");
    try (Town old = town(Governance.OPERATOR);
        Town next = town(Governance.OPERATOR)) {
      Member nao = old.add("Nao");
      Member tomo = old.add("Tomo");
      Profile withPage = new Profile("Tomo", "", "", "https://tomo.example/");
      tomo.account().setProfile(withPage).join();
      befriend(nao, tomo);
      nao.account().setPicture(PICTURE).join();
      PostId first = post(nao, Audience.onlyMe(), "first");
      nao.posts().publish(Draft.of(Audience.friends(), "second").titled("題").with(PICTURE)).join();
      settle();
      nao.account().exportTo(file).join();
      assertThatThrownBy(() -> nao.account().exportTo(file).join())
          .hasMessageContaining("new file");

      next.founder().account().setProfile(withPage).join();
      Member moved = next.add("Somebody");
      assertThat(moved.account().importFrom(file).join()).isEqualTo(2);
      assertThat(moved.account().importFrom(file).join()).isZero();

      List<Post> posts = moved.posts().timeline(10).join().posts();
      assertThat(posts).extracting(Post::title).containsExactly("題", "");
      assertThat(posts.get(1).id().time()).isEqualTo(first.time());
      assertThat(posts.get(1).audience()).isEqualTo(Audience.onlyMe());
      assertThat(moved.posts().download(posts.get(0).id(), 0).join().orElseThrow().name())
          .isEqualTo("猫.png");
      assertThat(next.founder().people().requests().join())
          .as("anyone can give Tomo's home page as their own")
          .isEmpty();
      assertThat(names(moved.account().suggestions(nao.account().exportFoaf().join())))
          .containsExactly("Tomo");
      Member again = old.add("Nao again");
      assertThat(names(again.account().importFoaf(nao.account().exportFoaf().join())))
          .containsExactly("Tomo");
      assertThat(next.founder().people().picture(moved.id()).join()).isPresent();

      Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200));
      assertThatThrownBy(() -> moved.account().importFrom(file).join())
          .hasMessageContaining("not a whole ZIP");
    }
  }

  @Test
  void aThiefCannotListADeviceThatNoPageCouldShow() {
    try (Town town = town(Governance.OPERATOR)) {
      Member owner = town.founder();
      Member stolen = town.link(owner);
      stolen.close();
      Insider thief = new Insider(sim.anyNode(), town.folderOf(stolen));
      PublicIdentity key = Identity.generate().toPublic();

      thief.certify(Map.of("key", key, "name", "Plain", "added", Instant.now()));
      assertThat(owner.account().devices().join()).hasSize(3);
      thief.certify(Map.of("key", key, "name", "Timeless", "added", Instant.MAX));

      assertThat(owner.account().devices().join()).hasSize(2);
    }
  }

  @Test
  void aProfileThatCannotBePublishedIsRefusedAndTheDeviceStillStarts() {
    try (Town town = town(Governance.OPERATOR)) {
      Member owner = town.founder();
      Profile swollen = new Profile("Nao", "", "", "https://example.org/" + "%".repeat(700));

      for (Profile profile : List.of(swollen, Profile.named("\uFFFF"))) {
        assertThatThrownBy(() -> owner.account().setProfile(profile).join())
            .hasMessageContaining("FOAF");
      }
      owner.close();

      assertThat(names(town.reopen(owner).club().members())).containsExactly("Founder");
    }
  }
}
