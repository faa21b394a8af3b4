/** Works each answer out once. */
export function memoised<K, V>(compute: (key: K) => V): (key: K) => V {
  const answers = new Map<K, V>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as V;
    const answer = compute(key);
    answers.set(key, answer);
    return answer;
  };
}

export function once<V>(compute: () => V): () => V {
  let answer: { value: V } | undefined;
  return () => (answer ??= { value: compute() }).value;
}
