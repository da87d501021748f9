package io.warren.ra.xa;

import io.warren.broker.session.BranchId;
import java.util.HexFormat;
import javax.transaction.xa.Xid;

/** A recovered branch's identifier, as the transaction manager wants it. */
record BranchXid(BranchId id) implements Xid {
  @Override
  public int getFormatId() {
    return id.formatId();
  }

  @Override
  public byte[] getGlobalTransactionId() {
    return HexFormat.of().parseHex(id.globalId());
  }

  @Override
  public byte[] getBranchQualifier() {
    return HexFormat.of().parseHex(id.qualifier());
  }

  @Override
  public String toString() {
    return id.toString();
  }
}
