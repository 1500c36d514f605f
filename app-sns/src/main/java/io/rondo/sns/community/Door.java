package io.rondo.sns.community;

import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Who has come or gone since the administrator last signed the list, by their own applications.
 *
 * @param joined those who have entered an open community, with their applications' numbers
 * @param waiting those who need an answer, likewise
 * @param left those on the list who no longer want to be
 * @param spent the notices that are of no use once the list has caught up
 */
record Door(
    Map<AccountId, Long> joined,
    Map<AccountId, Long> waiting,
    Set<AccountId> left,
    List<PostId> spent) {
  /** The notices at the door, and the applications of those of their authors who have one. */
  record Callers(List<PostId> notices, Map<AccountId, Application> applications) {}

  static Door of(AccountId administrator, Charter charter, Callers callers) {
    Door door = new Door(new TreeMap<>(), new TreeMap<>(), new TreeSet<>(), new ArrayList<>());
    for (PostId notice : callers.notices) {
      AccountId account = notice.author();
      Application application = callers.applications.get(account);
      Optional<Charter.Seat> seat = charter.seatOf(account);
      boolean listed = seat.filter(it -> it.status() == Charter.Status.MEMBER).isPresent();
      boolean elsewhere = application != null && application.founded() != charter.founded();
      if (application == null || elsewhere) {
        if (listed && !account.equals(administrator)) {
          door.left.add(account);
        }
      } else if (!listed && seat.filter(it -> it.answered() == application.number()).isEmpty()) {
        boolean unwelcome = seat.filter(it -> it.status() != Charter.Status.LEFT).isPresent();
        (charter.isClosed() || unwelcome ? door.waiting : door.joined)
            .put(account, application.number());
      }
      if (!elsewhere && !door.waiting.containsKey(account)) {
        door.spent.add(notice);
      }
    }
    return door;
  }
}
