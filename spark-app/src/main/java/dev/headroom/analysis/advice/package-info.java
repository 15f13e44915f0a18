/** The one source of advice: a job's pattern of use, its remedy and what that saves. */
@Internal
package dev.headroom.analysis.advice;

import dev.headroom.core.Internal;
