package io.warren.ra.remote;

import io.warren.broker.session.BranchId;
import io.warren.ra.link.Backend.Resolution;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Login;
import java.io.IOException;

/** How one kind of broker does what {@link io.warren.ra.link.Backend} asks. */
sealed interface Dialect permits WarrenDialect, RabbitDialect {
  Intake intake(Wire wire, Login login) throws IOException;

  Outlet outlet(Wire wire) throws IOException;

  void commit(Changes changes, Deadline deadline);

  void prepare(Changes changes, BranchId id, Deadline deadline);

  Resolution finish(BranchId id, boolean commit);

  boolean forget(BranchId id);
}
