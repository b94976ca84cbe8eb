! A given seed yields gfortran's sequence; a fresh one yields the same numbers on all ranks.
program random
  implicit none
  integer, allocatable :: seed(:)
  real :: single, rows(3,4)
  real(8) :: double, field(9,7)
!HPF$ DISTRIBUTE field(BLOCK,BLOCK)
  integer :: i, n

  call check_agreement
  call random_seed(size=n)
  seed = [(i*i, i = 1, n)]
  call random_seed(put=seed)
  rows = 0
  call random_number(single)
  call random_number(rows(1:3:2,:))
  call random_number(field)
  call random_number(field(2,7:1:-2))
  call random_number(field(9,7))
  call random_number(double)
  call random_seed(get=seed)
  print *, single, rows, field, double, seed

  call random_init(.true., .false.)
  call random_number(double)
  call srand(42)
  print *, double, irand(), rand(0)

  call random_seed()
  call check_agreement

contains

  subroutine check_agreement
    call random_number(double)
    field = double
    print *, maxval(field) == minval(field)
  end subroutine check_agreement
end program random
