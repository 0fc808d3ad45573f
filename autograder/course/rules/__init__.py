"""The course file, and what it does to a result: points, hints and lateness.

    course = load_course(path)                    # None gives the defaults
    policy = course.policy(homework.name, questions={id: points}, written={id: points})
    shown = policy.for_student(policy.rescale(result))
    late = policy.lateness(submitted_at, [[login, email]])
    final = score - late.penalty(score, max_score)

None of it affects grading, so a changed file needs no regrade (unless the seed changed).
"""
