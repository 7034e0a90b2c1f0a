// What a script's test of the operating system comes to on Windows.

/** Undefined when the test is about something else, or cannot be told. */
export type Truth = boolean | undefined;

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function and(left: Truth, right: Truth): Truth {
  return left === false || right === false ? false : left && right;
}

export function or(left: Truth, right: Truth): Truth {
  return not(and(not(left), not(right)));
}

/** Whether a name or pattern that the system's own name is compared with would fit Windows. */
export function namesWindows(pattern: string): Truth {
  if (/msys|mingw|windows|win32|_nt/i.test(pattern)) return true;
  return /linux|ubuntu|darwin|unix|macos|osx|bsd|sunos|solaris/i.test(pattern) ? false : undefined;
}

/** A longer condition is not searched, so that nested ones cost no more than their length. */
export const LONGEST_CONDITION = 400;
