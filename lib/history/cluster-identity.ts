/** A name alone cannot say whose a history is: every kind cluster is called `kind-kind`. */
export interface ClusterIdentity {
  name: string;
  /** A hash of the server's URL and certificate authority. */
  address: string;
  /** Of its kube-system namespace. Null if that could not be read. */
  uid: string | null;
}

/** The first of the known clusters that is this one. */
export function recognize<Known extends ClusterIdentity>(
  { name, address, uid }: ClusterIdentity,
  known: Known[],
): Known | undefined {
  const namesakes = known.filter((each) => each.name === name);
  return (
    namesakes.find((each) => uid !== null && each.uid === uid) ??
    namesakes.find((each) => each.address === address && (uid === null || each.uid === null))
  );
}
