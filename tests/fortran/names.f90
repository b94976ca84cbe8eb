! Names that C, its library or the generated code have for other things.
module stdlib
  implicit none
  integer :: free = 1, malloc = 2, memcpy = 3, int = 4, main = 5, int32_t = 6, rt_new = 7
  real :: y0 = 0.5, sincos = 1.5, sqrtf = 2.5, errno = 3.5
  type struct
     integer :: double, default, complex
  end type
end module

program switch
  use stdlib
  implicit none
  type(struct) :: register
  integer :: i, i_last, trips, buffer, value, io, a_b, argc
  real, allocatable :: pow(:)
  character(5) :: length

  register = struct(1, 2, 3)
  i_last = 3; trips = 4; buffer = 5; value = 6; io = 7; a_b = 9; argc = 10
  allocate (pow(i_last))
  do i = 1, i_last
     pow(i) = sin(y0*i) + cos(y0*i)**sincos + sqrt(sqrtf)
  end do
  do i = 1, trips, value - trips
     buffer = buffer + trips
  end do
  length = '"\?'//'?/'
  call while(register%default)
  print '(13i4)', free, malloc, memcpy, int, main, int32_t, rt_new, register, io, a_b, argc
  print '(4f9.5,i4,1x,a,a)', pow, errno, buffer, length, ' */ ??( %s'
end program

subroutine while(for)
  integer :: for
  for = for + 10
end subroutine
