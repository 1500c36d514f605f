package io.rondo.proxy.gateway;

import io.rondo.proxy.cache.Cache;
import io.rondo.proxy.http.Allowance;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Service;

/** What a gateway does with a request: judges it, and then shares its answer or keeps it apart. */
public final class Exit {
  private final Policy policy;
  private final Allowance requests;
  private final Cache cache;
  private final Origins origins;

  /** Creates the exit of one gateway. */
  public Exit(Policy policy, Allowance requests, Cache cache, Origins origins) {
    this.policy = policy;
    this.requests = requests;
    this.cache = cache;
    this.origins = origins;
  }

  /** Returns the service of a new circuit. */
  public Service forCircuit() {
    Object circuit = new Object();
    return (request, caller) -> open(request, caller, circuit);
  }

  /**
   * Returns the service of a neighbouring gateway, which may only read what anyone may. Where
   * requests are recorded it gets only what is stored, as it brings no record of who asked.
   */
  public Service forSibling(boolean recorded) {
    Service judged = forCircuit();
    return (request, caller) -> {
      if (!request.isAnonymous()) {
        return Service.refuse(caller, new Refusal(403, "this needs a circuit"));
      }
      Request plain = request.marked(false, "");
      if (recorded) {
        plain = plain.with(Fields.copy(plain.headers()).add("Cache-Control", "only-if-cached"));
      }
      return judged.open(plain, caller);
    };
  }

  private End open(Request request, Caller caller, Object circuit) {
    if (!requests.take()) {
      return Service.refuse(caller, new Refusal(429, "the gateway is at its limit of requests"));
    }
    if (!policy.mayAllow(request.target())) {
      return Service.refuse(caller, Policy.refusalOf(request.target()));
    }
    return request.isAnonymous()
        ? cache.open(request, caller)
        : origins.open(request, cache.watching(request, caller), circuit);
  }
}
