! More different groups than the cache of plans starts with room for, again and again.
! PROCS: 1 3
! FLAGS: -Werror=replicated -O1
program many_plans
  implicit none
  integer, parameter :: n = 700
  integer :: x(n), pass, i, j
!HPF$ DISTRIBUTE x(BLOCK)

  forall (i = 1:n) x(i) = mod(i * i, 11)
  do pass = 1, 4
    do j = 1, n - 1
      x(j+1:n) = mod(x(j+1:n) + pass * x(j), 97)
    end do
    print *, sum(x), x(n)
  end do
end program many_plans
