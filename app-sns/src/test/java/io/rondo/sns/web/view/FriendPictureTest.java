package io.rondo.sns.web.view;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.rondo.sns.web.view.FriendPicture.Disc;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FriendPictureTest {
  private static Face face(int number) {
    return new Face("id" + number, "Person " + number);
  }

  @ParameterizedTest
  @CsvSource({"2,0", "2,5", "12,15", "30,60", "30,300", "300,900", "300,9000"})
  void everyoneNearIsDrawnApartOrCounted(int people, int friendships) {
    Random random = new Random(friendships);
    SetMultimap<Face, Face> friends = LinkedHashMultimap.create();
    for (int i = 0; i < friendships; i++) {
      int one = random.nextInt(people);
      int other = (one + 1 + random.nextInt(people - 1)) % people;
      friends.put(face(one), face(other));
      friends.put(face(other), face(one));
    }
    Set<Face> near = new HashSet<>(friends.get(face(0)));
    friends.get(face(0)).forEach(friend -> near.addAll(friends.get(friend)));
    near.add(face(0));

    FriendPicture picture = FriendPicture.around(face(0), friends::get);

    assertThat(picture.discs().size() + picture.leftOut()).isEqualTo(near.size());
    assertThat(picture.ties())
        .allMatch(tie -> friends.containsEntry(tie.from().face(), tie.to().face()));
    for (Disc disc : picture.discs()) {
      assertThat(disc.steps() == 1).isEqualTo(friends.containsEntry(face(0), disc.face()));
      assertThat(picture.discs())
          .filteredOn(
              other ->
                  Math.hypot(disc.x() - other.x(), disc.y() - other.y())
                      < disc.radius() + other.radius())
          .containsExactly(disc);
    }
  }
}
