! Functions without directives stay partitioned when their arguments are other functions' results.
! PROCS: 3
! FLAGS: -O0 -Werror=replicated
! DUMP-NOT cp: times(
! DUMP-NOT c: rt_array_gather(
program nested_results
  implicit none
  integer, allocatable :: a(:,:), b(:,:)
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b
  integer :: n, i, j

  n = 9 + command_argument_count()
  allocate(a(n,n), b(n,n))
  forall (i = 1:n, j = 1:n) a(i,j) = mod(i + j*j, 5)
  b = a + times(times(a, a), times(a, cshift(a, 1, 2)))
  print *, sum(b*a), b(n,n)
contains
  function times(x, y) result(z)
    integer, intent(in) :: x(:,:), y(:,:)
    integer :: z(size(x,1),size(x,2))
    z = x*y + 1
  end function
end program
