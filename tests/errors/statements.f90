program statements
  implicit none
  integer :: i, a(3), b(4), m(2, 2)
  integer, parameter :: k = 1
  integer, pointer :: p
  integer, allocatable :: c(:)
  character(4) :: s
  ! ERROR: 'a' has rank 1, but 2 subscripts are given
  a(1, 2) = 0
  ! ERROR: the shapes differ in dimension 1: 3 and 4 elements
  a = b
  ! ERROR: arrays of rank 1 and 2 do not conform
  a = a + m
  ! ERROR: an array of rank 1 cannot be assigned to a scalar
  i = a
  ! ERROR: cannot convert CHARACTER to INTEGER(4)
  i = s
  ! ERROR: the operator '+' is not defined for INTEGER(4) and CHARACTER
  i = i + s
  ! ERROR: this is not a variable
  k = 2
  ! ERROR: expected a logical expression
  if (i) stop
  ! ERROR: 'q' is not declared as an array
  q(1) = 2
  ! ERROR: this item is REAL(4), but the first is INTEGER(4)
  a = [1, 2.0, 3]
  do i = 1, 3
    ! ERROR: 'i' cannot be changed inside its own DO loop
    i = 2
  end do
  ! ERROR: a step cannot be zero
  do i = 1, 3, 0
  end do
  ! ERROR: this EXIT is not inside a loop
  exit
  ! ERROR: no statement has the label 99
  goto 99
  ! ERROR: no jump can enter the construct
  goto 20
  block
20  continue
  end block
  select case (i)
  case (1)
  ! ERROR: an earlier CASE has this value
  case (2, 1)
  end select
  where (a > 0)
    ! ERROR: cannot stand inside WHERE
    print *, a
  end where
  ! ERROR: this is neither a TARGET nor a POINTER
  p => i
  ! ERROR: 'null' takes a pointer or an allocatable variable
  p => null(i + 1)
  ! ERROR: NULL has no value to use here
  print *, null(c)
  ! ERROR: NULL has no value to use here
  i = 1 + null(p)
  ! ERROR: the argument 'array' of 'sum' cannot be NULL
  i = sum(null(c))
  ! ERROR: this is not allocatable or a pointer
  allocate (a(3))
  ! ERROR: 'c' has rank 1, so it needs as many bounds
  allocate (c(2, 2))
  ! ERROR: the statement with the label 20 is not a FORMAT
  print 20, i
  ! ERROR: this statement has no such specifier
  write (*, *, end=20) i
  ! ERROR: this statement needs a unit
  open (file='x')
end program
