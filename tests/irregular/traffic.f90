! Each remote element travels once, and the inspector runs once for each pattern.
! PROCS: 2
! FLAGS: -Werror=replicated -O0
! ENV: HPF_STATS=1
! STDERR: messages=68 bytes=464 collectives=9
program traffic
  implicit none
  integer, parameter :: n = 1000
  integer :: a(n), b(n), total(n), p(n), i, step, colour
!HPF$ DISTRIBUTE (BLOCK) :: a, b, total, p

  ! All subscripts name the first or the last element.
  forall (i = 1:n) p(i) = merge(1, n, mod(i, 2) == 0)
  total = 0
  do step = 1, 10
    forall (i = 1:n) b(i) = i + step
!HPF$ INDEX_REUSE (step > 1) b, total
    do i = 1, n
      a(i) = b(p(i))
      total(p(i)) = total(p(i)) + a(i)
    end do
  end do
  ! Each colour has a schedule of its own from its second visit on.
  do step = 0, 29
    colour = mod(step, 3)
    do i = 1, n
      if (mod(i, 3) == colour) total(i) = total(i) + b(p(i))
    end do
  end do
  print *, sum(total)
end program
